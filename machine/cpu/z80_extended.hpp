// The Z80's instructions behind the ED prefix. Each gives its T-states, the prefix's included.
#pragma once

#include "machine/cpu/z80_alu.hpp"

namespace listcheck::detail::z80 {

inline constexpr unsigned kUndefined = 0;  // in place of T-states

// Ends one round of a block instruction. It repeats by running again, so an interrupt may come between.
LISTCHECK_8080_INLINE unsigned end_round(State& s, bool again) {
  if (!again) return 16;
  s.pc -= 2;
  s.wz = s.pc + 1;
  set_flags(s, (s.f & ~kCopied) | (s.pc >> 8 & kCopied));
  return 21;
}

// Counts BC down and gives the flags that block copies and searches share.
LISTCHECK_8080_INLINE unsigned count_round(State& s, unsigned copied) {
  s.set_bc(s.bc() - 1);
  return (s.f & kC) | (s.bc() != 0 ? kPv : 0) | (copied & State::kBit3) | (copied << 4 & State::kBit5);
}

LISTCHECK_8080_INLINE unsigned end_copy_round(State& s, Byte value, bool repeats) {
  set_flags(s, (s.f & (kS | kZ)) | count_round(s, s.a + value));
  return end_round(s, repeats && s.bc() != 0);
}

LISTCHECK_8080_INLINE unsigned end_port_round(State& s, Byte value, Byte addend, bool repeats) {
  const unsigned sum = value + addend;
  const bool carry = sum > 0xFF, negative = value & 0x80, again = repeats && s.b != 0;
  unsigned flags =
      sign_and_zero(s.b) | (negative ? kN : 0) | (carry ? kHalf | kC : 0) | even_parity((sum & 7) ^ s.b);
  if (again) {
    // While it winds PC back, the ALU counts B once more, and H and P/V show it.
    const Byte counted = !carry ? s.b : negative ? s.b - 1 : s.b + 1;
    flags = ((flags & ~kHalf) | ((counted ^ s.b) & kHalf)) ^ even_parity(counted & 7) ^ kPv;
  }
  set_flags(s, flags);
  return end_round(s, again);
}

// ldi, cpi, ini and outi; bit 3 of the opcode turns them downward, and bit 4 repeats them.
template <class B>
LISTCHECK_8080_INLINE unsigned block(State& s, B& bus, Byte opcode) {
  const int direction = opcode & 0x08 ? -1 : 1;
  const bool repeats = opcode & 0x10;
  const Word address = s.hl();
  s.set_hl(address + direction);
  if (opcode % 4 == 2) {
    const Byte value = bus.in(s.bc());
    bus.write(address, value);
    s.wz = s.bc() + direction;
    --s.b;
    return end_port_round(s, value, s.c + direction, repeats);
  }
  const Byte value = bus.read(address);
  if (opcode % 4 == 0) {
    bus.write(s.de(), value);
    s.set_de(s.de() + direction);
    return end_copy_round(s, value, repeats);
  }
  if (opcode % 4 == 1) {
    bus.compared(s.a, value);
    const Byte difference = s.a - value;
    const unsigned half = (s.a ^ value ^ difference) & kHalf;
    s.wz += direction;
    set_flags(s,
              (sign_and_zero(difference) & ~kCopied) | half | kN | count_round(s, difference - half / kHalf));
    return end_round(s, repeats && s.bc() != 0 && difference != 0);
  }
  --s.b;
  bus.out(s.bc(), value);
  s.wz = s.bc() + direction;
  return end_port_round(s, value, s.l, repeats);
}

// ld a,i and ld a,r
LISTCHECK_8080_INLINE unsigned load_special(State& s, Byte value) {
  s.a = value;
  set_flags(s, (s.f & kC) | sign_and_zero(value) | (s.iff2 ? kPv : 0));
  s.last = State::Last::read_iff2;
  return 9;
}

template <class B>
LISTCHECK_8080_INLINE unsigned rotate_digits(State& s, B& bus, bool left) {
  const Byte value = bus.read(s.hl());
  bus.write(s.hl(), static_cast<Byte>(left ? value << 4 | (s.a & 0x0F) : s.a << 4 | value >> 4));
  s.a = (s.a & 0xF0) | (left ? value >> 4 : value & 0x0F);
  s.wz = s.hl() + 1;
  set_flags(s, (s.f & kC) | logic_flags(s.a));
  return 18;
}

// sbc hl,rr; ld (nn),rr; adc hl,rr; ld rr,(nn)
template <unsigned Opcode, class B>
LISTCHECK_8080_INLINE unsigned on_pair(State& s, B& bus) {
  constexpr unsigned kPair = Opcode >> 4 & 3;
  if constexpr (Opcode % 8 == 2) {
    if constexpr (Opcode % 16 == 2) bus.compared(s.hl(), pair<kPair>(s));
    add_to_hl_with_carry<Opcode % 16 == 2>(s, pair<kPair>(s));
    return 15;
  } else {
    const Word address = fetch_word(s, bus);
    if constexpr (Opcode % 16 == 3)
      write_word(bus, address, pair<kPair>(s));
    else
      set_pair<kPair>(s, read_word(bus, address));
    s.wz = address + 1;
    return 20;
  }
}

// The columns of ED 40 to ED 7F that are alike in every row.
template <class B>
LISTCHECK_8080_INLINE unsigned extended_column(State& s, B& bus, Byte opcode) {
  const unsigned y = opcode >> 3 & 7;
  switch (opcode & 7) {
    case 0: {  // in r,(c)
      const Byte value = bus.in(s.bc());
      s.wz = s.bc() + 1;
      set_reg_at(s, y, value);
      set_flags(s, (s.f & kC) | logic_flags(value));
      return 12;
    }
    case 1:  // out (c),r
      bus.out(s.bc(), reg_at(s, y));
      s.wz = s.bc() + 1;
      return 12;
    case 4: s.a = subtract(s, 0, s.a, 0); return 8;  // neg
    case 5:                                          // retn, reti
      s.iff1 = s.iff2;
      s.wz = s.pc = pop(s, bus);
      return 14;
    case 6: s.im = y % 4 == 0 ? 0 : y % 4 - 1; return 8;
    default: return 8;  // ED 77 and ED 7F do nothing
  }
}

template <class B>
LISTCHECK_8080_INLINE unsigned extended(State& s, B& bus, Byte opcode) {
  switch (opcode) {
#define LISTCHECK_CASE(n) \
  case n:                 \
    return on_pair<n>(s, bus);
#define LISTCHECK_ROW(n) \
  LISTCHECK_CASE(n + 2) LISTCHECK_CASE(n + 3) LISTCHECK_CASE(n + 10) LISTCHECK_CASE(n + 11)
    LISTCHECK_ROW(0x40)
    LISTCHECK_ROW(0x50)
    LISTCHECK_ROW(0x60)
    LISTCHECK_ROW(0x70)
#undef LISTCHECK_ROW
#undef LISTCHECK_CASE
    case 0x47: s.i = s.a, s.loaded_i = true; return 9;
    case 0x4F: s.set_r(s.a), s.loaded_r = true; return 9;
    case 0x57: return load_special(s, s.i);
    case 0x5F: return load_special(s, s.r());
    case 0x67:
    case 0x6F: return rotate_digits(s, bus, opcode == 0x6F);
    default:
      if (opcode >> 6 == 1) return extended_column(s, bus, opcode);
      return (opcode & 0xE4) == 0xA0 ? block(s, bus, opcode) : kUndefined;
  }
}

}  // namespace listcheck::detail::z80
