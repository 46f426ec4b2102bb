// The Z80's registers, the hidden ones included. z80.hpp has the manual.
#pragma once

#include <cstdint>

#include "machine/cpu/i8080.hpp"

namespace listcheck::detail {

// pc, sp, a, f, b, c, d, e, h, l, their pairs and `halt` come from the base.
struct Z80State : i8080::Registers {
  static constexpr std::uint8_t kCarry = 0x01, kSubtract = 0x02, kParity = 0x04, kBit3 = 0x08,
                                kHalfCarry = 0x10, kBit5 = 0x20, kZero = 0x40, kSign = 0x80;

  // The instructions that change what an interrupt straight after them does.
  enum class Last : std::uint8_t { other, ei, prefix, read_iff2 };

  std::uint16_t ix = 0, iy = 0;
  std::uint16_t af2 = 0, bc2 = 0, de2 = 0, hl2 = 0;  // the alternate set
  std::uint16_t wz = 0;                              // the address latch, which `bit n,(hl)` shows
  std::uint8_t i = 0;
  std::uint8_t refreshes = 0, r_bit7 = 0;   // R in two parts, so that counting is one addition
  bool loaded_i = false, loaded_r = false;  // by `ld i,a` and `ld r,a`; the chip has no such bits
  std::uint8_t im = 0;
  bool iff1 = false, iff2 = false;
  std::uint8_t q = 0;  // F if the last instruction computed it, else 0, which `scf` and `ccf` show
  Last last = Last::other;

  LISTCHECK_8080_INLINE std::uint8_t r() const { return r_bit7 | (refreshes & 0x7F); }
  LISTCHECK_8080_INLINE void set_r(std::uint8_t value) { refreshes = value, r_bit7 = value & 0x80; }
};

}  // namespace listcheck::detail
