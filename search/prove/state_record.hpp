#pragma once

#include <optional>
#include <string>

#include "search/prove/rewinder.hpp"

namespace listcheck::detail {

// Where a state's record begins in the set. States found later have higher ones.
using StateId = std::uint64_t;
inline constexpr StateId kNoState = (StateId{1} << 40) - 1;

// A view of a state, and of the step that first reached it. The set and the workers' messages hold these end
// to end.
class StateRecord {
 public:
  static void append(std::string& records, StateId parent, const Step& step, StateBytes state);
  // The one that these bytes begin with, unless they are damaged.
  static std::optional<StateRecord> first_of(std::span<const std::uint8_t> bytes);

  explicit StateRecord(const std::uint8_t* start) : start_(start) {
    std::memcpy(&header_, start, sizeof header_);
  }

  std::span<const std::uint8_t> bytes() const {
    return {start_, sizeof header_ + header_.state_size + header_.step_size};
  }
  StateBytes state() const { return {{start_ + sizeof header_, header_.state_size}, header_.counted}; }
  StateId parent() const { return header_.parent; }
  Step step() const;

 private:
  struct Header {
    std::uint64_t parent : 56;
    std::uint64_t step_size : 8;
    std::uint32_t state_size;
    std::uint32_t counted;
  };

  const std::uint8_t* start_;
  Header header_;
};

}  // namespace listcheck::detail
