// The Game Boy's Sharp SM83, an instruction at a time. Time is in M-cycles.
//
//   Sm83State cpu;
//   cpu.pc = entry, cpu.sp = stack, cpu.set_hl(node);
//   while (cpu.halt == Halt::running && cycles < budget) cycles += Sm83::step(cpu, bus);
//
// - `step` is always inlined, and large: call it from one loop per bus.
// - F's low four bits do not exist: whoever sets `f` leaves them 0.
// - `step` does not look at `halt`. HALT and STOP set it to `waiting`, with PC past the opcode. The eleven
//   opcodes that lock the CPU set it to `illegal`, with PC left on them.
// - The registers IE and IF belong to the bus. `ime` is the master enable, and `ei` takes effect one
//   instruction late.
#pragma once

#include <bit>
#include <cstdint>
#include <initializer_list>

#include "machine/cpu/sm83_state.hpp"

namespace listcheck::detail {

namespace sm83 {

using namespace i8080;
using State = Sm83State;

inline constexpr unsigned kC = State::kCarry, kHalf = State::kHalfCarry, kN = State::kSubtract,
                          kZ = State::kZero;
inline constexpr Byte kHighPage = 0xFF;

constexpr bool locks_up(unsigned opcode) {
  for (const unsigned hole : {0xD3, 0xDB, 0xDD, 0xE3, 0xE4, 0xEB, 0xEC, 0xED, 0xF4, 0xFC, 0xFD})
    if (opcode == hole) return true;
  return false;
}

LISTCHECK_8080_INLINE unsigned zero_flag(Byte result) { return result == 0 ? kZ : 0; }
LISTCHECK_8080_INLINE unsigned carry_of(const State& s) { return s.f >> 4 & 1; }

// H and C of a sum or difference. Bit n of `carries` is the carry into bit n.
LISTCHECK_8080_INLINE unsigned carry_flags(unsigned carries) {
  return (carries << 1 & kHalf) | (carries >> 4 & kC);
}

// nz, z, nc, c
template <unsigned Condition>
LISTCHECK_8080_INLINE bool holds(const State& s) {
  return ((s.f & (Condition < 2 ? kZ : kC)) != 0) == (Condition % 2 == 1);
}

// add, adc, sub, sbc, and, xor, or, cp
template <unsigned Kind, class B>
LISTCHECK_8080_INLINE void accumulate(State& s, B& bus, Byte value) {
  if constexpr (Kind >= 4 && Kind < 7) {
    s.a = Kind == 4 ? s.a & value : Kind == 5 ? s.a ^ value : s.a | value;
    s.f = zero_flag(s.a) | (Kind == 4 ? kHalf : 0);
  } else {
    constexpr bool kSubtracts = Kind >= 2;
    if constexpr (kSubtracts) bus.compared(s.a, value);
    const unsigned right = value + (Kind == 1 || Kind == 3 ? carry_of(s) : 0);
    const unsigned result = kSubtracts ? s.a - right : s.a + right;
    s.f = zero_flag(result) | (kSubtracts ? kN : 0) | carry_flags(s.a ^ value ^ result);
    if constexpr (Kind != 7) s.a = result;
  }
}

LISTCHECK_8080_INLINE void adjust_decimal(State& s) {
  const bool added = !(s.f & kN);
  const bool carry = (s.f & kC) || (added && s.a > 0x99);
  const unsigned correction = ((s.f & kHalf) || (added && (s.a & 0x0F) > 9) ? 0x06 : 0) | (carry ? 0x60 : 0);
  s.a = added ? s.a + correction : s.a - correction;
  s.f = zero_flag(s.a) | (s.f & kN) | (carry ? kC : 0);
}

// rlca, rrca, rla, rra, daa, cpl, scf, ccf
template <unsigned Kind>
LISTCHECK_8080_INLINE void adjust_accumulator(State& s) {
  if constexpr (Kind < 4) {
    const unsigned result = shifted(Kind, s.a, carry_of(s));
    s.a = result;
    s.f = result >> 4 & kC;
  } else if constexpr (Kind == 4) {
    adjust_decimal(s);
  } else if constexpr (Kind == 5) {
    s.a = ~s.a;
    s.f |= kN | kHalf;
  } else {
    s.f = (s.f & kZ) | (Kind == 6 ? kC : ~s.f & kC);
  }
}

template <class B>
LISTCHECK_8080_INLINE Word displaced_sp(State& s, B& bus) {
  const Byte offset = fetch(s, bus);
  const unsigned low = s.sp & 0xFF;
  s.f = carry_flags(low ^ offset ^ (low + offset));
  return displaced(s.sp, offset);
}

template <bool Load, class B>
LISTCHECK_8080_INLINE void transfer(State& s, B& bus, Word address) {
  if constexpr (Load)
    s.a = bus.read(address);
  else
    bus.write(address, s.a);
}

template <class B>
LISTCHECK_8080_INLINE unsigned bits(State& s, B& bus) {
  const Byte opcode = fetch(s, bus);
  const unsigned y = opcode >> 3 & 7;
  const bool in_memory = opcode % 8 == kMemory;
  Byte value = in_memory ? bus.read(s.hl()) : reg_at(s, opcode % 8);
  if (opcode >= 0x80) {
    value = opcode >= 0xC0 ? value | 1 << y : value & ~(1 << y);
  } else if (opcode >= 0x40) {
    s.f = zero_flag(value & 1 << y) | kHalf | (s.f & kC);
    return in_memory ? 3 : 2;
  } else {
    const unsigned result = y == 6 ? std::rotl(value, 4) : shifted(y, value, carry_of(s));
    value = result;
    s.f = zero_flag(value) | (result >> 4 & kC);
  }
  if (in_memory)
    bus.write(s.hl(), value);
  else
    set_reg_at(s, opcode % 8, value);
  return in_memory ? 4 : 2;
}

// Opcodes 00 to 3F, but for STOP.
template <unsigned Opcode, class B>
LISTCHECK_8080_INLINE unsigned first_quarter(State& s, B& bus) {
  constexpr unsigned y = Opcode >> 3, z = Opcode & 7;
  if constexpr (Opcode == 0x00) {
    return 1;
  } else if constexpr (Opcode == 0x08) {
    write_word(bus, fetch_word(s, bus), s.sp);
    return 5;
  } else if constexpr (z == 0) {
    const Byte offset = fetch(s, bus);
    if (y != 3 && !holds<y % 4>(s)) return 2;
    s.pc = displaced(s.pc, offset);
    return 3;
  } else if constexpr (z == 1 && y % 2 == 0) {
    set_pair<y / 2>(s, fetch_word(s, bus));
    return 3;
  } else if constexpr (z == 1) {
    const unsigned left = s.hl(), right = pair<y / 2>(s), sum = left + right;
    s.f = (s.f & kZ) | carry_flags((left ^ right ^ sum) >> 8);
    s.set_hl(sum);
    return 2;
  } else if constexpr (z == 2) {
    transfer<y % 2 == 1>(s, bus, pair<(y < 4 ? y / 2 : kHl)>(s));
    if constexpr (y >= 4) s.set_hl(s.hl() + (y < 6 ? 1 : -1));
    return 2;
  } else if constexpr (z == 3) {
    set_pair<y / 2>(s, pair<y / 2>(s) + (y % 2 == 0 ? 1 : -1));
    return 2;
  } else if constexpr (z == 4 || z == 5) {
    const Byte value = operand<y>(s, bus), result = z == 4 ? value + 1 : value - 1;
    s.f = zero_flag(result) | (z == 5 ? kN : 0) | carry_flags(value ^ result) | (s.f & kC);
    set_operand<y>(s, bus, result);
    return y == kMemory ? 3 : 1;
  } else if constexpr (z == 6) {
    set_operand<y>(s, bus, fetch(s, bus));
    return y == kMemory ? 3 : 2;
  } else {
    adjust_accumulator<y>(s);
    return 1;
  }
}

// The opcodes from C0 up that belong to no family.
template <unsigned Opcode, class B>
LISTCHECK_8080_INLINE unsigned singular(State& s, B& bus) {
  if constexpr (Opcode == 0xC9 || Opcode == 0xD9) {
    s.pc = pop(s, bus);
    if constexpr (Opcode == 0xD9) s.ime = true;
    return 4;
  } else if constexpr (Opcode == 0xCB) {
    return bits(s, bus);
  } else if constexpr (Opcode == 0xE0 || Opcode == 0xF0) {
    transfer<Opcode == 0xF0>(s, bus, word(kHighPage, fetch(s, bus)));
    return 3;
  } else if constexpr (Opcode == 0xE2 || Opcode == 0xF2) {
    transfer<Opcode == 0xF2>(s, bus, word(kHighPage, s.c));
    return 2;
  } else if constexpr (Opcode == 0xEA || Opcode == 0xFA) {
    transfer<Opcode == 0xFA>(s, bus, fetch_word(s, bus));
    return 4;
  } else if constexpr (Opcode == 0xE8) {
    s.sp = displaced_sp(s, bus);
    return 4;
  } else if constexpr (Opcode == 0xF8) {
    s.set_hl(displaced_sp(s, bus));
    return 3;
  } else if constexpr (Opcode == 0xE9) {
    s.pc = s.hl();
    return 1;
  } else if constexpr (Opcode == 0xF9) {
    s.sp = s.hl();
    return 2;
  } else {
    static_assert(Opcode == 0xF3 || Opcode == 0xFB);
    s.enabling = Opcode == 0xFB && !s.ime;
    s.ime = Opcode == 0xFB;
    return 1;
  }
}

// Opcodes C0 to FF, but for those that lock up.
template <unsigned Opcode, class B>
LISTCHECK_8080_INLINE unsigned last_quarter(State& s, B& bus) {
  constexpr unsigned y = Opcode >> 3 & 7, z = Opcode & 7;
  if constexpr (z == 0 && y < 4) {
    if (!holds<y>(s)) return 2;
    s.pc = pop(s, bus);
    return 5;
  } else if constexpr (z == 1 && y % 2 == 0) {
    if constexpr (y / 2 == kSp)
      s.set_af(pop(s, bus) & 0xFFF0);
    else
      set_pair<y / 2>(s, pop(s, bus));
    return 3;
  } else if constexpr ((z == 2 && y < 4) || Opcode == 0xC3) {
    const Word target = fetch_word(s, bus);
    if (Opcode != 0xC3 && !holds<y>(s)) return 3;
    s.pc = target;
    return 4;
  } else if constexpr (z == 4 || Opcode == 0xCD) {
    const Word target = fetch_word(s, bus);
    if (Opcode != 0xCD && !holds<y>(s)) return 3;
    call(s, bus, target);
    return 6;
  } else if constexpr (z == 5) {
    push(s, bus, y / 2 == kSp ? s.af() : pair<y / 2>(s));
    return 4;
  } else if constexpr (z == 6) {
    accumulate<y>(s, bus, fetch(s, bus));
    return 2;
  } else if constexpr (z == 7) {
    call(s, bus, y * 8);
    return 4;
  } else {
    return singular<Opcode>(s, bus);
  }
}

template <unsigned Opcode, class B>
LISTCHECK_8080_INLINE unsigned execute(State& s, B& bus) {
  constexpr unsigned x = Opcode >> 6, y = Opcode >> 3 & 7, z = Opcode & 7;
  if constexpr (locks_up(Opcode)) {
    --s.pc;
    s.halt = Halt::illegal;
    return 1;
  } else if constexpr (Opcode == 0x10 || Opcode == 0x76) {
    s.halt = Halt::waiting;
    return 1;
  } else if constexpr (x == 0) {
    return first_quarter<Opcode>(s, bus);
  } else if constexpr (x == 1) {
    set_operand<y>(s, bus, operand<z>(s, bus));
    return y == kMemory || z == kMemory ? 2 : 1;
  } else if constexpr (x == 2) {
    accumulate<y>(s, bus, operand<z>(s, bus));
    return z == kMemory ? 2 : 1;
  } else {
    return last_quarter<Opcode>(s, bus);
  }
}

}  // namespace sm83

struct Sm83 {
  using State = Sm83State;

  template <Bus B>
  LISTCHECK_8080_INLINE static unsigned step(State& s, B& bus) {
    s.enabling = false;
    switch (i8080::fetch(s, bus)) {
#define LISTCHECK_CASE(n) \
  case n: return sm83::execute<n>(s, bus);
      LISTCHECK_8080_OPCODES(LISTCHECK_CASE)
#undef LISTCHECK_CASE
    }
    __builtin_unreachable();
  }

  static bool accepts_interrupt(const State& s) { return s.ime && !s.enabling; }
};

}  // namespace listcheck::detail
