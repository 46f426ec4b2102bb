#pragma once

#include <cstdint>

#include "machine/cpu/cpu.hpp"

namespace listcheck::detail {

// The flags are kept apart, and N and Z as the bytes that they came from: most instructions set them and few
// read them.
struct Mos6502State {
  static constexpr std::uint8_t kCarry = 0x01, kZero = 0x02, kMasked = 0x04, kDecimal = 0x08, kBreak = 0x10,
                                kAlwaysSet = 0x20, kOverflow = 0x40, kNegative = 0x80;

  std::uint16_t pc = 0;
  std::uint8_t a = 0, x = 0, y = 0, s = 0xff;
  std::uint8_t n_source = 0;  // N is its bit 7
  std::uint8_t z_source = 1;  // Z is set when it is 0
  bool carry = false, overflow = false, decimal = false, masked = false;
  bool mask_just_flipped = false;  // by the last instruction, too late for its poll of the IRQ line
  Halt halt = Halt::running;

  [[gnu::always_inline]] bool zero() const { return z_source == 0; }
  [[gnu::always_inline]] bool negative() const { return (n_source & kNegative) != 0; }

  // The status register as an interrupt pushes it: bit 5 set, bit 4 clear.
  [[gnu::always_inline]] std::uint8_t p() const {
    return (carry ? kCarry : 0) | (zero() ? kZero : 0) | (masked ? kMasked : 0) | (decimal ? kDecimal : 0) |
           kAlwaysSet | (overflow ? kOverflow : 0) | (n_source & kNegative);
  }

  // Takes effect at once, as in rti. Bits 4 and 5 are ignored.
  [[gnu::always_inline]] void set_p(std::uint8_t bits) {
    carry = (bits & kCarry) != 0;
    z_source = ~bits & kZero;
    masked = (bits & kMasked) != 0;
    decimal = (bits & kDecimal) != 0;
    overflow = (bits & kOverflow) != 0;
    n_source = bits;
    mask_just_flipped = false;
  }
};

}  // namespace listcheck::detail
