#pragma once

#include <functional>

#include "machine/run/memory.hpp"

namespace listcheck::detail {

// Which of the bytes that an expression reads make its value wrong.
struct WrongBytes {
  std::vector<Location> addresses;  // in order
  bool are_some = false;            // and not all that it reads
  bool are_certain = false;         // each is wrong; otherwise, at least one
};

// Tries other contents for each byte, so it needs to know nothing of how the expression combines them. Any of
// `right` would do; with none, all bytes are suspects.
WrongBytes wrong_bytes(const Expression& expression, const Frame& frame, std::span<const Word> right,
                       const std::function<Word(Number)>& value_of);

}  // namespace listcheck::detail
