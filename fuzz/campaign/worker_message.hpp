#pragma once

#include <listcheck/detail/vocabulary.hpp>
#include <string_view>

#include "fuzz/engine/feedback.hpp"

namespace listcheck::detail {

inline constexpr std::uint64_t kNoEntry = ~std::uint64_t{0};

// A worker's message to the parent.
struct WorkerMessage {
  enum class Kind : std::uint8_t { measured, discovered, failed };

  Kind kind = Kind::measured;
  std::uint64_t entry = kNoEntry;
  std::string input;
  std::vector<Feature> features;
  PropertySet broken;
  bool follows_a_failure = false;

  std::string packed() const;
  static WorkerMessage unpack(std::string_view message);
};

}  // namespace listcheck::detail
