// What the Z80 and the SM83 both inherit from the 8080: the registers, the way opcodes name them, and the
// stack.
//
// An opcode is read as the bits xxyyyzzz. A three-bit operand is b, c, d, e, h, l, (hl) or a; a two-bit one
// is bc, de, hl or sp.
#pragma once

#include <cstdint>

#include "machine/cpu/cpu.hpp"

// A call would cost more than most opcodes do.
#ifdef __OPTIMIZE__
#define LISTCHECK_8080_INLINE [[gnu::always_inline]] inline
#else
#define LISTCHECK_8080_INLINE inline
#endif

// CASE(n) for n from 0 to 255: a switch over instantiations, which a table of functions could not inline.
#define LISTCHECK_8080_4(CASE, n) CASE(n) CASE(n + 1) CASE(n + 2) CASE(n + 3)
#define LISTCHECK_8080_16(CASE, n) \
  LISTCHECK_8080_4(CASE, n)        \
  LISTCHECK_8080_4(CASE, n + 4) LISTCHECK_8080_4(CASE, n + 8) LISTCHECK_8080_4(CASE, n + 12)
#define LISTCHECK_8080_64(CASE, n) \
  LISTCHECK_8080_16(CASE, n)       \
  LISTCHECK_8080_16(CASE, n + 16) LISTCHECK_8080_16(CASE, n + 32) LISTCHECK_8080_16(CASE, n + 48)
#define LISTCHECK_8080_OPCODES(CASE) \
  LISTCHECK_8080_64(CASE, 0)         \
  LISTCHECK_8080_64(CASE, 64) LISTCHECK_8080_64(CASE, 128) LISTCHECK_8080_64(CASE, 192)

namespace listcheck::detail::i8080 {

using Byte = std::uint8_t;
using Word = std::uint16_t;

inline constexpr unsigned kH = 4, kL = 5, kMemory = 6;  // three-bit operands
inline constexpr unsigned kHl = 2, kSp = 3;             // two-bit operands

LISTCHECK_8080_INLINE constexpr Word word(Byte high, Byte low) { return static_cast<Word>(high << 8 | low); }
LISTCHECK_8080_INLINE constexpr Word displaced(Word base, Byte offset) {
  return static_cast<Word>(base + static_cast<std::int8_t>(offset));
}

struct Registers {
  Word pc = 0, sp = 0;
  Byte a = 0, f = 0, b = 0, c = 0, d = 0, e = 0, h = 0, l = 0;
  Halt halt = Halt::running;

  LISTCHECK_8080_INLINE Word af() const { return word(a, f); }
  LISTCHECK_8080_INLINE Word bc() const { return word(b, c); }
  LISTCHECK_8080_INLINE Word de() const { return word(d, e); }
  LISTCHECK_8080_INLINE Word hl() const { return word(h, l); }
  LISTCHECK_8080_INLINE void set_af(Word value) { a = value >> 8, f = value; }
  LISTCHECK_8080_INLINE void set_bc(Word value) { b = value >> 8, c = value; }
  LISTCHECK_8080_INLINE void set_de(Word value) { d = value >> 8, e = value; }
  LISTCHECK_8080_INLINE void set_hl(Word value) { h = value >> 8, l = value; }
};

template <unsigned Index>
LISTCHECK_8080_INLINE Byte& reg(Registers& s) {
  static_assert(Index != kMemory);
  if constexpr (Index == 0)
    return s.b;
  else if constexpr (Index == 1)
    return s.c;
  else if constexpr (Index == 2)
    return s.d;
  else if constexpr (Index == 3)
    return s.e;
  else if constexpr (Index == kH)
    return s.h;
  else if constexpr (Index == kL)
    return s.l;
  else
    return s.a;
}

// For an index known only at run time. Neither takes a register's address, which would pin it in memory.
// kMemory reads as 0 and ignores writes.
LISTCHECK_8080_INLINE Byte reg_at(const Registers& s, unsigned index) {
  const std::uint32_t four = index < kH ? s.b | s.c << 8 | s.d << 16 | std::uint32_t{s.e} << 24
                                        : s.h | s.l << 8 | std::uint32_t{s.a} << 24;
  return static_cast<Byte>(four >> index % 4 * 8);
}

LISTCHECK_8080_INLINE void set_reg_at(Registers& s, unsigned index, Byte value) {
  const Registers old = s;
  s.b = index == 0 ? value : old.b;
  s.c = index == 1 ? value : old.c;
  s.d = index == 2 ? value : old.d;
  s.e = index == 3 ? value : old.e;
  s.h = index == kH ? value : old.h;
  s.l = index == kL ? value : old.l;
  s.a = index == 7 ? value : old.a;
}

template <unsigned Index>
LISTCHECK_8080_INLINE Word pair(const Registers& s) {
  if constexpr (Index == 0)
    return s.bc();
  else if constexpr (Index == 1)
    return s.de();
  else if constexpr (Index == kHl)
    return s.hl();
  else
    return s.sp;
}

template <unsigned Index>
LISTCHECK_8080_INLINE void set_pair(Registers& s, Word value) {
  if constexpr (Index == 0)
    s.set_bc(value);
  else if constexpr (Index == 1)
    s.set_de(value);
  else if constexpr (Index == kHl)
    s.set_hl(value);
  else
    s.sp = value;
}

template <unsigned Index, class B>
LISTCHECK_8080_INLINE Byte operand(Registers& s, B& bus) {
  if constexpr (Index == kMemory)
    return bus.read(s.hl());
  else
    return reg<Index>(s);
}

template <unsigned Index, class B>
LISTCHECK_8080_INLINE void set_operand(Registers& s, B& bus, Byte value) {
  if constexpr (Index == kMemory)
    bus.write(s.hl(), value);
  else
    reg<Index>(s) = value;
}

template <class B>
LISTCHECK_8080_INLINE Byte fetch(Registers& s, B& bus) {
  return bus.fetch(s.pc++);
}

template <class B>
LISTCHECK_8080_INLINE Word fetch_word(Registers& s, B& bus) {
  const Byte low = fetch(s, bus);
  return word(fetch(s, bus), low);
}

template <class B>
LISTCHECK_8080_INLINE Word read_word(B& bus, Word address) {
  const Byte low = bus.read(address);
  return word(bus.read(static_cast<Word>(address + 1)), low);
}

template <class B>
LISTCHECK_8080_INLINE void write_word(B& bus, Word address, Word value) {
  bus.write(address, static_cast<Byte>(value));
  bus.write(static_cast<Word>(address + 1), static_cast<Byte>(value >> 8));
}

template <class B>
LISTCHECK_8080_INLINE void push(Registers& s, B& bus, Word value) {
  bus.push(--s.sp, static_cast<Byte>(value >> 8));
  bus.push(--s.sp, static_cast<Byte>(value));
}

template <class B>
LISTCHECK_8080_INLINE Word pop(Registers& s, B& bus) {
  const Byte low = bus.pull(s.sp++);
  return word(bus.pull(s.sp++), low);
}

template <class B>
LISTCHECK_8080_INLINE void call(Registers& s, B& bus, Word target) {
  push(s, bus, s.pc);
  s.pc = target;
}

// rlc, rrc, rl, rr, sla, sra, the Z80's sll, and srl: the result, with the carry out in bit 8.
LISTCHECK_8080_INLINE unsigned shifted(unsigned kind, unsigned value, unsigned carry) {
  const unsigned right = value >> 1 | (value & 1) << 8;
  switch (kind) {
    case 0: return value << 1 | value >> 7;
    case 1: return right | (value & 1) << 7;
    case 2: return value << 1 | carry;
    case 3: return right | carry << 7;
    case 4: return value << 1;
    case 5: return right | (value & 0x80);
    case 6: return value << 1 | 1;
    default: return right;
  }
}

}  // namespace listcheck::detail::i8080
