#pragma once

#include <listcheck/detail/vocabulary.hpp>
#include <vector>

namespace listcheck::detail {

inline constexpr std::size_t kLongestTrace = 1'000'000;

inline constexpr std::uint32_t kNullNode = 0xFFFFFFFF;
// For `list` or `from`: the list that the named node is in.
inline constexpr std::uint16_t kOwnList = 0xFFFF;

// One operation of a trace. Variables that its action does not take stay as they are here.
struct Step {
  std::uint16_t operation = 0;  // into Description::operations
  std::uint16_t list = 0;
  std::uint16_t from = 0;
  Slot slot = kNoSlot;             // the node that the caller supplies; kNoSlot is the lowest free one
  std::uint32_t node = kNullNode;  // `node` or `at`, as the index of the step that gave it
  std::uint32_t noise = 0;
  Word value = 0;
  Word key = 0;

  bool operator==(const Step&) const = default;
};

using Steps = std::vector<Step>;

}  // namespace listcheck::detail
