// The instructions that the ZX Spectrum Next adds behind the ED prefix.
//
// Where descriptions of the flags differ, these follow the Next's FPGA source: `add rr,a` clears the carry,
// and the `ldix` family sets flags as `ldi` does. `ldws` sets them as `inc d`, as the Next's guides have it.
#pragma once

#include <bit>

#include "machine/cpu/z80_extended.hpp"

namespace listcheck::detail::z80 {

LISTCHECK_8080_INLINE Byte mirrored(unsigned value) {
  value = (value & 0x0F) << 4 | value >> 4;
  value = (value & 0x33) << 2 | (value >> 2 & 0x33);
  return (value & 0x55) << 1 | (value >> 1 & 0x55);
}

// The screen address 010ttrrr cccxxxxx is in the pixel row ttcccrrr.
LISTCHECK_8080_INLINE unsigned row_of(Word address) {
  return (address >> 5 & 0xC0) | (address >> 2 & 0x38) | (address >> 8 & 0x07);
}
LISTCHECK_8080_INLINE unsigned row_bits(unsigned row) {
  return (row & 0xC0) << 5 | (row & 0x38) << 2 | (row & 0x07) << 8;
}

template <unsigned Pair>
LISTCHECK_8080_INLINE unsigned add_accumulator(State& s) {
  set_pair<Pair>(s, pair<Pair>(s) + s.a);
  set_flags(s, s.f & ~kC);
  return 8;
}

template <unsigned Pair, class B>
LISTCHECK_8080_INLINE unsigned add_immediate(State& s, B& bus) {
  set_pair<Pair>(s, pair<Pair>(s) + fetch_word(s, bus));
  return 16;
}

template <class B>
LISTCHECK_8080_INLINE unsigned write_next_register(State& s, B& bus, bool from_a) {
  [[maybe_unused]] const Byte number = fetch(s, bus);
  [[maybe_unused]] const Byte value = from_a ? s.a : fetch(s, bus);
  if constexpr (requires { bus.next_register(number, value); }) bus.next_register(number, value);
  return from_a ? 17 : 20;
}

// ldix, lddx, ldirx, lddrx and ldpirx, which leave out the bytes that equal A.
template <class B>
LISTCHECK_8080_INLINE unsigned masked_copy(State& s, B& bus, Byte opcode) {
  const bool pattern = opcode == 0xB7;
  const Byte value = bus.read(pattern ? word(s.h, (s.l & 0xF8) | (s.e & 7)) : s.hl());
  if (value != s.a) bus.write(s.de(), value);
  if (!pattern) s.set_hl(s.hl() + (opcode & 0x08 ? -1 : 1));
  s.set_de(s.de() + 1);
  return end_copy_round(s, value, opcode & 0x10);
}

template <class B>
LISTCHECK_8080_INLINE unsigned next_extended(State& s, B& bus, Byte opcode) {
  switch (opcode) {
    case 0x23: s.a = std::rotl(s.a, 4); return 8;                                  // swapnib
    case 0x24: s.a = mirrored(s.a); return 8;                                      // mirror
    case 0x27: set_flags(s, logic_flags(s.a & fetch(s, bus)) | kHalf); return 11;  // test n
    case 0x28: s.set_de(std::uint32_t{s.de()} << s.b % 32); return 8;              // bsla
    case 0x29: s.set_de(static_cast<std::int16_t>(s.de()) >> s.b % 32); return 8;  // bsra
    case 0x2A: s.set_de(s.de() >> s.b % 32); return 8;                             // bsrl
    case 0x2B: s.set_de((s.de() - 0x10000) >> s.b % 32); return 8;                 // bsrf
    case 0x2C: s.set_de(std::rotl(s.de(), s.b % 16)); return 8;                    // brlc
    case 0x30: s.set_de(s.d * s.e); return 8;                                      // mul
    case 0x31: return add_accumulator<kHl>(s);
    case 0x32: return add_accumulator<1>(s);
    case 0x33: return add_accumulator<0>(s);
    case 0x34: return add_immediate<kHl>(s, bus);
    case 0x35: return add_immediate<1>(s, bus);
    case 0x36: return add_immediate<0>(s, bus);
    case 0x8A: push(s, bus, std::rotl(fetch_word(s, bus), 8)); return 23;  // push nn, high byte first
    case 0x90:                                                             // outinb
      bus.out(s.bc(), bus.read(s.hl()));
      s.set_hl(s.hl() + 1);
      return 16;
    case 0x91:
    case 0x92: return write_next_register(s, bus, opcode == 0x92);
    case 0x93: s.set_hl((s.hl() & 0xE01F) | row_bits(row_of(s.hl()) + 1)); return 8;  // pixeldn
    case 0x94: s.set_hl(0x4000 | row_bits(s.d) | s.e >> 3); return 8;                 // pixelad
    case 0x95: s.a = 0x80 >> s.e % 8; return 8;                                       // setae
    case 0x98: s.pc = (s.pc & 0xC000) | bus.in(s.bc()) << 6; return 13;               // jp (c)
    case 0xA5:                                                                        // ldws
      bus.write(s.de(), bus.read(s.hl()));
      ++s.l;
      s.d = count<false>(s, s.d);
      return 14;
    case 0xA4:
    case 0xAC:
    case 0xB4:
    case 0xB7:
    case 0xBC: return masked_copy(s, bus, opcode);
    default: return kUndefined;
  }
}

}  // namespace listcheck::detail::z80
