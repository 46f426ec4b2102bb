// The SM83's registers. sm83.hpp has the manual.
#pragma once

#include <cstdint>

#include "machine/cpu/i8080.hpp"

namespace listcheck::detail {

// pc, sp, a, f, b, c, d, e, h, l, their pairs and `halt` come from the base.
struct Sm83State : i8080::Registers {
  static constexpr std::uint8_t kCarry = 0x10, kHalfCarry = 0x20, kSubtract = 0x40, kZero = 0x80;

  bool ime = false;
  bool enabling = false;  // the last instruction was the `ei` that set `ime`
};

}  // namespace listcheck::detail
