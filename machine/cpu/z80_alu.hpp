// The Z80's arithmetic and the flags it leaves.
#pragma once

#include <array>
#include <bit>

#include "machine/cpu/z80_state.hpp"

namespace listcheck::detail::z80 {

using namespace i8080;
using State = Z80State;

inline constexpr unsigned kC = State::kCarry, kN = State::kSubtract, kPv = State::kParity,
                          kHalf = State::kHalfCarry, kZ = State::kZero, kS = State::kSign;
inline constexpr unsigned kCopied = State::kBit3 | State::kBit5;  // mostly copies of the result's bits

inline constexpr std::array<Byte, 256> kLogicFlags = [] {
  std::array<Byte, 256> flags{};
  for (unsigned value = 0; value < flags.size(); ++value)
    flags[value] = (value & (kS | kCopied)) | (value == 0 ? kZ : 0) | (std::popcount(value) % 2 ? 0 : kPv);
  return flags;
}();

LISTCHECK_8080_INLINE unsigned logic_flags(Byte result) { return kLogicFlags[result]; }
LISTCHECK_8080_INLINE unsigned sign_and_zero(Byte result) { return kLogicFlags[result] & ~kPv; }
LISTCHECK_8080_INLINE unsigned even_parity(Byte value) { return kLogicFlags[value] & kPv; }
LISTCHECK_8080_INLINE void set_flags(State& s, unsigned flags) { s.q = s.f = static_cast<Byte>(flags); }

// nz, z, nc, c, po, pe, p, m
template <unsigned Condition>
LISTCHECK_8080_INLINE bool holds(const State& s) {
  constexpr unsigned kFlag = std::array{kZ, kC, kPv, kS}[Condition / 2];
  return ((s.f & kFlag) != 0) == (Condition % 2 == 1);
}

// H, V and C of a sum or difference. Bit n of `carries` is the carry into bit n.
LISTCHECK_8080_INLINE unsigned carry_flags(unsigned carries) {
  return (carries & kHalf) | ((carries >> 5 ^ carries >> 6) & kPv) | (carries >> 8 & kC);
}

LISTCHECK_8080_INLINE Byte add(State& s, unsigned left, unsigned right, unsigned carry) {
  const unsigned sum = left + right + carry;
  set_flags(s, sign_and_zero(sum) | carry_flags(left ^ right ^ sum));
  return sum;
}

LISTCHECK_8080_INLINE Byte subtract(State& s, unsigned left, unsigned right, unsigned borrow) {
  const unsigned difference = left - right - borrow;
  set_flags(s, sign_and_zero(difference) | carry_flags(left ^ right ^ difference) | kN);
  return difference;
}

// add, adc, sub, sbc, and, xor, or, cp
template <unsigned Kind, class B>
LISTCHECK_8080_INLINE void accumulate(State& s, B& bus, Byte value) {
  if constexpr (Kind < 2) {
    s.a = add(s, s.a, value, Kind == 1 ? s.f & kC : 0);
  } else if constexpr (Kind < 4) {
    bus.compared(s.a, value);
    s.a = subtract(s, s.a, value, Kind == 3 ? s.f & kC : 0);
  } else if constexpr (Kind < 7) {
    s.a = Kind == 4 ? s.a & value : Kind == 5 ? s.a ^ value : s.a | value;
    set_flags(s, logic_flags(s.a) | (Kind == 4 ? kHalf : 0));
  } else {
    bus.compared(s.a, value);
    subtract(s, s.a, value, 0);
    set_flags(s, (s.f & ~kCopied) | (value & kCopied));
  }
}

// inc and dec
template <bool Down>
LISTCHECK_8080_INLINE Byte count(State& s, Byte value) {
  const Byte result = Down ? value - 1 : value + 1;
  const bool overflow = (Down ? value : result) == 0x80;
  set_flags(s, (s.f & kC) | sign_and_zero(result) | ((value ^ result) & kHalf) | (overflow ? kPv : 0) |
                   (Down ? kN : 0));
  return result;
}

LISTCHECK_8080_INLINE Word add_words(State& s, unsigned left, unsigned right) {
  const unsigned sum = left + right;
  s.wz = left + 1;
  set_flags(s,
            (s.f & (kS | kZ | kPv)) | (sum >> 8 & kCopied) | ((left ^ right ^ sum) >> 8 & kHalf) | sum >> 16);
  return sum;
}

// adc hl and sbc hl
template <bool Subtract>
LISTCHECK_8080_INLINE void add_to_hl_with_carry(State& s, unsigned right) {
  const unsigned left = s.hl(), carry = s.f & kC;
  const unsigned result = Subtract ? left - right - carry : left + right + carry;
  s.wz = left + 1;
  s.set_hl(result);
  set_flags(s, (s.h & (kS | kCopied)) | (s.hl() == 0 ? kZ : 0) | carry_flags((left ^ right ^ result) >> 8) |
                   (Subtract ? kN : 0));
}

LISTCHECK_8080_INLINE void adjust_decimal(State& s) {
  const Byte before = s.a;
  const bool carry = (s.f & kC) || before > 0x99;
  const unsigned correction = ((s.f & kHalf) || (before & 0x0F) > 9 ? 0x06 : 0) | (carry ? 0x60 : 0);
  s.a = s.f & kN ? before - correction : before + correction;
  set_flags(s, logic_flags(s.a) | (s.f & kN) | ((before ^ s.a) & kHalf) | (carry ? kC : 0));
}

// rlca, rrca, rla, rra, daa, cpl, scf, ccf. `q` is what the instruction before left there.
template <unsigned Kind>
LISTCHECK_8080_INLINE void adjust_accumulator(State& s, Byte q) {
  const unsigned kept = s.f & (kS | kZ | kPv), carry = s.f & kC;
  if constexpr (Kind < 4) {
    const unsigned result = shifted(Kind, s.a, carry);
    s.a = result;
    set_flags(s, kept | (result & kCopied) | result >> 8);
  } else if constexpr (Kind == 4) {
    adjust_decimal(s);
  } else if constexpr (Kind == 5) {
    s.a = ~s.a;
    set_flags(s, kept | carry | (s.a & kCopied) | kHalf | kN);
  } else {
    set_flags(s, kept | (((q ^ s.f) | s.a) & kCopied) | (Kind == 7 && carry ? kHalf : kC));
  }
}

LISTCHECK_8080_INLINE bool is_bit_test(Byte opcode) { return opcode >> 6 == 1; }

LISTCHECK_8080_INLINE void test_bit(State& s, Byte opcode, Byte value, Byte copied) {
  const Byte bit = value & 1 << (opcode >> 3 & 7);
  set_flags(s, (s.f & kC) | kHalf | (logic_flags(bit) & ~kCopied) | (copied & kCopied));
}

// The shift, res or set that follows a CB prefix.
LISTCHECK_8080_INLINE Byte change_bits(State& s, Byte opcode, Byte value) {
  const unsigned y = opcode >> 3 & 7;
  if (opcode >= 0x80) return opcode >= 0xC0 ? value | 1 << y : value & ~(1 << y);
  const unsigned result = shifted(y, value, s.f & kC);
  set_flags(s, logic_flags(result) | result >> 8);
  return result;
}

}  // namespace listcheck::detail::z80
