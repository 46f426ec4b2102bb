// The Zilog Z80 (NMOS) and the ZX Spectrum Next's Z80N, an instruction at a time. Time is in T-states.
//
//   Z80State cpu;
//   cpu.pc = entry, cpu.sp = stack, cpu.set_hl(node);
//   while (cpu.halt == Halt::running && cycles < budget) cycles += Z80<Cpu::z80>::step(cpu, bus);
//
// - `step` is always inlined, and large: call it from one loop per bus.
// - The undocumented opcodes, flag bits 3 and 5, and the hidden registers behind them are all there.
// - `step` does not look at `halt`. HALT sets it to `waiting`, with PC past the instruction.
// - An ED opcode that means nothing sets it to `illegal`, with PC left on the prefix. The chip would idle for
//   8 T-states, but such bytes are data, or Z80N code on the wrong CPU.
// - A block instruction runs one round per step. A DD or FD before DD, ED or FD is a step of its own.
// - No maskable interrupt is accepted straight after `ei` or such a lone prefix. To start with interrupts
//   enabled, set both `iff1` and `iff2`.
// - `nextreg` calls the bus's `next_register(number, value)` if it has one.
#pragma once

#include <utility>

#include "machine/cpu/z80_extended.hpp"
#include "machine/cpu/z80_indexed.hpp"
#include "machine/cpu/z80_next.hpp"

namespace listcheck::detail {
namespace z80 {

template <class B>
LISTCHECK_8080_INLINE Byte fetch_opcode(State& s, B& bus) {
  ++s.refreshes;
  return fetch(s, bus);
}

template <class B>
LISTCHECK_8080_INLINE unsigned jump_relative(State& s, B& bus, bool taken) {
  const Byte offset = fetch(s, bus);
  if (!taken) return 7;
  s.wz = s.pc = displaced(s.pc, offset);
  return 12;
}

// Loads and stores through BC, DE or a direct address.
template <unsigned Y, class B>
LISTCHECK_8080_INLINE unsigned transfer(State& s, B& bus) {
  constexpr bool kDirect = Y >= 4;
  Word address;
  if constexpr (kDirect)
    address = fetch_word(s, bus);
  else
    address = pair<Y / 2>(s);
  s.wz = address + 1;
  if constexpr (Y == 4) {
    write_word(bus, address, s.hl());
  } else if constexpr (Y == 5) {
    s.set_hl(read_word(bus, address));
  } else if constexpr (Y % 2 == 0) {
    bus.write(address, s.a);
    s.wz = word(s.a, address + 1);
  } else {
    s.a = bus.read(address);
  }
  return Y / 2 == kHl ? 16 : kDirect ? 13 : 7;
}

// Opcodes 00 to 3F.
template <unsigned Opcode, class B>
LISTCHECK_8080_INLINE unsigned first_quarter(State& s, B& bus, [[maybe_unused]] Byte q) {
  constexpr unsigned y = Opcode >> 3, z = Opcode & 7;
  if constexpr (Opcode == 0x00) {
    return 4;
  } else if constexpr (Opcode == 0x08) {
    s.set_af(std::exchange(s.af2, s.af()));
    return 4;
  } else if constexpr (Opcode == 0x10) {
    return 1 + jump_relative(s, bus, --s.b != 0);
  } else if constexpr (z == 0) {
    return jump_relative(s, bus, y == 3 || holds<y % 4>(s));
  } else if constexpr (z == 1 && y % 2 == 0) {
    set_pair<y / 2>(s, fetch_word(s, bus));
    return 10;
  } else if constexpr (z == 1) {
    s.set_hl(add_words(s, s.hl(), pair<y / 2>(s)));
    return 11;
  } else if constexpr (z == 2) {
    return transfer<y>(s, bus);
  } else if constexpr (z == 3) {
    set_pair<y / 2>(s, pair<y / 2>(s) + (y % 2 == 0 ? 1 : -1));
    return 6;
  } else if constexpr (z == 4 || z == 5) {
    set_operand<y>(s, bus, count<z == 5>(s, operand<y>(s, bus)));
    return y == kMemory ? 11 : 4;
  } else if constexpr (z == 6) {
    set_operand<y>(s, bus, fetch(s, bus));
    return y == kMemory ? 10 : 7;
  } else {
    adjust_accumulator<y>(s, q);
    return 4;
  }
}

template <class B>
LISTCHECK_8080_INLINE unsigned bits(State& s, B& bus) {
  const Byte opcode = fetch_opcode(s, bus);
  const bool in_memory = opcode % 8 == kMemory;
  const Byte value = in_memory ? bus.read(s.hl()) : reg_at(s, opcode % 8);
  if (is_bit_test(opcode)) {
    test_bit(s, opcode, value, in_memory ? s.wz >> 8 : value);
    return in_memory ? 12 : 8;
  }
  const Byte result = change_bits(s, opcode, value);
  if (in_memory)
    bus.write(s.hl(), result);
  else
    set_reg_at(s, opcode % 8, result);
  return in_memory ? 15 : 8;
}

template <Cpu V, class B>
LISTCHECK_8080_INLINE unsigned after_ed(State& s, B& bus) {
  const Byte opcode = fetch_opcode(s, bus);
  unsigned cycles = extended(s, bus, opcode);
  if constexpr (V == Cpu::z80n) {
    if (cycles == kUndefined) cycles = next_extended(s, bus, opcode);
  }
  if (cycles != kUndefined) return cycles;
  s.pc -= 2;
  s.halt = Halt::illegal;
  return 8;
}

// The opcodes from C0 up that belong to no family.
template <Cpu V, unsigned Opcode, class B>
LISTCHECK_8080_INLINE unsigned singular(State& s, B& bus) {
  if constexpr (Opcode == 0xC9) {
    s.wz = s.pc = pop(s, bus);
    return 10;
  } else if constexpr (Opcode == 0xCB) {
    return bits(s, bus);
  } else if constexpr (Opcode == 0xD3) {
    const Byte port = fetch(s, bus);
    bus.out(word(s.a, port), s.a);
    s.wz = word(s.a, port + 1);
    return 11;
  } else if constexpr (Opcode == 0xD9) {
    s.set_bc(std::exchange(s.bc2, s.bc()));
    s.set_de(std::exchange(s.de2, s.de()));
    s.set_hl(std::exchange(s.hl2, s.hl()));
    return 4;
  } else if constexpr (Opcode == 0xDB) {
    const Word port = word(s.a, fetch(s, bus));
    s.a = bus.in(port);
    s.wz = port + 1;
    return 11;
  } else if constexpr (Opcode == 0xE3) {
    s.set_hl(exchange_with_stack(s, bus, s.hl()));
    return 19;
  } else if constexpr (Opcode == 0xE9) {
    s.pc = s.hl();
    return 4;
  } else if constexpr (Opcode == 0xEB) {
    std::swap(s.d, s.h);
    std::swap(s.e, s.l);
    return 4;
  } else if constexpr (Opcode == 0xED) {
    return after_ed<V>(s, bus);
  } else if constexpr (Opcode == 0xF3 || Opcode == 0xFB) {
    s.iff1 = s.iff2 = Opcode == 0xFB;
    if constexpr (Opcode == 0xFB) s.last = State::Last::ei;
    return 4;
  } else {
    static_assert(Opcode == 0xF9);
    s.sp = s.hl();
    return 6;
  }
}

// Opcodes C0 to FF, but for DD and FD.
template <Cpu V, unsigned Opcode, class B>
LISTCHECK_8080_INLINE unsigned last_quarter(State& s, B& bus) {
  constexpr unsigned y = Opcode >> 3 & 7, z = Opcode & 7;
  if constexpr (z == 0) {
    if (!holds<y>(s)) return 5;
    s.wz = s.pc = pop(s, bus);
    return 11;
  } else if constexpr (z == 1 && y % 2 == 0) {
    if constexpr (y / 2 == kSp)
      s.set_af(pop(s, bus));
    else
      set_pair<y / 2>(s, pop(s, bus));
    return 10;
  } else if constexpr (z == 2 || Opcode == 0xC3) {
    s.wz = fetch_word(s, bus);
    if (Opcode == 0xC3 || holds<y>(s)) s.pc = s.wz;
    return 10;
  } else if constexpr (z == 4 || Opcode == 0xCD) {
    s.wz = fetch_word(s, bus);
    if (Opcode != 0xCD && !holds<y>(s)) return 10;
    call(s, bus, s.wz);
    return 17;
  } else if constexpr (z == 5 && y % 2 == 0) {
    push(s, bus, y / 2 == kSp ? s.af() : pair<y / 2>(s));
    return 11;
  } else if constexpr (z == 6) {
    accumulate<y>(s, bus, fetch(s, bus));
    return 7;
  } else if constexpr (z == 7) {
    call(s, bus, s.wz = y * 8);
    return 11;
  } else {
    return singular<V, Opcode>(s, bus);
  }
}

template <Cpu V, unsigned Opcode, class B>
LISTCHECK_8080_INLINE unsigned execute(State& s, B& bus, [[maybe_unused]] Byte q) {
  constexpr unsigned x = Opcode >> 6, y = Opcode >> 3 & 7, z = Opcode & 7;
  if constexpr (x == 0) {
    return first_quarter<Opcode>(s, bus, q);
  } else if constexpr (Opcode == 0x76) {
    s.halt = Halt::waiting;
    return 4;
  } else if constexpr (x == 1) {
    set_operand<y>(s, bus, operand<z>(s, bus));
    return y == kMemory || z == kMemory ? 7 : 4;
  } else if constexpr (x == 2) {
    accumulate<y>(s, bus, operand<z>(s, bus));
    return z == kMemory ? 7 : 4;
  } else {
    return last_quarter<V, Opcode>(s, bus);
  }
}

}  // namespace z80

template <Cpu V>
struct Z80 {
  static_assert(V == Cpu::z80 || V == Cpu::z80n);
  using State = Z80State;

  template <Bus B>
  LISTCHECK_8080_INLINE static unsigned step(State& s, B& bus) {
    const std::uint8_t q = std::exchange(s.q, 0);
    s.last = State::Last::other;
    std::uint8_t opcode = z80::fetch_opcode(s, bus);
    unsigned prefix_cycles = 0;
    if ((opcode | 0x20) == 0xFD) {
      const bool is_ix = opcode == 0xDD;
      const std::uint16_t ix = s.ix, iy = s.iy;
      std::uint16_t index = is_ix ? ix : iy;
      opcode = z80::fetch_opcode(s, bus);
      if (const unsigned cycles = z80::indexed(s, bus, index, opcode)) {
        s.ix = is_ix ? index : ix;
        s.iy = is_ix ? iy : index;
        return cycles;
      }
      prefix_cycles = 4;
      if (z80::is_prefix_that_overrides(opcode)) {
        --s.pc, --s.refreshes;
        s.last = State::Last::prefix;
        return prefix_cycles;
      }
    }
    switch (opcode) {
#define LISTCHECK_CASE(n)                                                                     \
  case n:                                                                                     \
    if constexpr (((n) | 0x20) != 0xFD) return prefix_cycles + z80::execute<V, n>(s, bus, q); \
    break;
      LISTCHECK_8080_OPCODES(LISTCHECK_CASE)
#undef LISTCHECK_CASE
    }
    __builtin_unreachable();
  }

  static bool accepts_interrupt(const State& s) {
    return s.iff1 && s.last != State::Last::ei && s.last != State::Last::prefix;
  }
};

}  // namespace listcheck::detail
