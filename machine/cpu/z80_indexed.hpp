// The Z80's instructions behind the DD and FD prefixes, which put IX or IY in the place of HL.
// Each gives its T-states, the prefix's included.
#pragma once

#include "machine/cpu/z80_alu.hpp"

namespace listcheck::detail::z80 {

// Whether the prefix changes this opcode's meaning. Before any other, it only takes time.
constexpr bool takes_index(unsigned opcode) {
  const auto is_hl = [](unsigned index) { return index >= kH && index <= kMemory; };
  const unsigned y = opcode >> 3 & 7, z = opcode & 7;
  switch (opcode >> 6) {
    case 0: return opcode % 16 == 9 || (z >= 1 && z <= 3 && y / 2 == kHl) || (z >= 4 && z <= 6 && is_hl(y));
    case 1: return opcode != 0x76 && (is_hl(y) || is_hl(z));
    case 2: return is_hl(z);
    default:
      return opcode == 0xCB || opcode == 0xE1 || opcode == 0xE3 || opcode == 0xE5 || opcode == 0xE9 ||
             opcode == 0xF9;
  }
}

constexpr bool is_prefix_that_overrides(unsigned opcode) {
  return opcode == 0xDD || opcode == 0xED || opcode == 0xFD;
}

template <unsigned Index>
LISTCHECK_8080_INLINE Byte half(State& s, Word index) {
  if constexpr (Index == kH)
    return index >> 8;
  else if constexpr (Index == kL)
    return index;
  else
    return reg<Index>(s);
}

template <unsigned Index>
LISTCHECK_8080_INLINE void set_half(State& s, Word& index, Byte value) {
  if constexpr (Index == kH)
    index = word(value, index);
  else if constexpr (Index == kL)
    index = word(index >> 8, value);
  else
    reg<Index>(s) = value;
}

template <class B>
LISTCHECK_8080_INLINE Word fetch_indexed_address(State& s, B& bus, Word index) {
  return s.wz = displaced(index, fetch(s, bus));
}

// ex (sp),rr: gives what the stack held.
template <class B>
LISTCHECK_8080_INLINE Word exchange_with_stack(State& s, B& bus, Word value) {
  s.wz = pop(s, bus);
  push(s, bus, value);
  return s.wz;
}

template <class B>
LISTCHECK_8080_INLINE unsigned indexed_bits(State& s, B& bus, Word index) {
  const Word address = fetch_indexed_address(s, bus, index);
  const Byte opcode = fetch(s, bus), value = bus.read(address);
  if (is_bit_test(opcode)) {
    test_bit(s, opcode, value, address >> 8);
    return 20;
  }
  const Byte result = change_bits(s, opcode, value);
  bus.write(address, result);
  if (opcode % 8 != kMemory) set_reg_at(s, opcode % 8, result);
  return 23;
}

// Beside (ix+d), h and l mean themselves.
template <unsigned Opcode, class B>
LISTCHECK_8080_INLINE unsigned on_indexed_memory(State& s, B& bus, Word index) {
  constexpr unsigned y = Opcode >> 3 & 7, z = Opcode & 7;
  const Word address = fetch_indexed_address(s, bus, index);
  if constexpr (Opcode == 0x34 || Opcode == 0x35) {
    bus.write(address, count<Opcode == 0x35>(s, bus.read(address)));
    return 23;
  } else {
    if constexpr (Opcode == 0x36)
      bus.write(address, fetch(s, bus));
    else if constexpr (Opcode >= 0x80)
      accumulate<y>(s, bus, bus.read(address));
    else if constexpr (y == kMemory)
      bus.write(address, reg<z>(s));
    else
      reg<y>(s) = bus.read(address);
    return 19;
  }
}

template <unsigned Opcode, class B>
LISTCHECK_8080_INLINE unsigned indexed(State& s, B& bus, Word& index) {
  constexpr unsigned x = Opcode >> 6, y = Opcode >> 3 & 7, z = Opcode & 7;
  if constexpr ((Opcode >= 0x34 && Opcode <= 0x36) || (x == 1 && y == kMemory) || (x != 0 && z == kMemory)) {
    return on_indexed_memory<Opcode>(s, bus, index);
  } else if constexpr (x == 1) {
    set_half<y>(s, index, half<z>(s, index));
    return 8;
  } else if constexpr (x == 2) {
    accumulate<y>(s, bus, half<z>(s, index));
    return 8;
  } else if constexpr (Opcode == 0xCB) {
    return indexed_bits(s, bus, index);
  } else if constexpr (Opcode == 0xE1) {
    index = pop(s, bus);
    return 14;
  } else if constexpr (Opcode == 0xE3) {
    index = exchange_with_stack(s, bus, index);
    return 23;
  } else if constexpr (Opcode == 0xE5) {
    push(s, bus, index);
    return 15;
  } else if constexpr (Opcode == 0xE9) {
    s.pc = index;
    return 8;
  } else if constexpr (Opcode == 0xF9) {
    s.sp = index;
    return 10;
  } else if constexpr (Opcode == 0x21) {
    index = fetch_word(s, bus);
    return 14;
  } else if constexpr (z == 1) {
    index = add_words(s, index, y / 2 == kHl ? index : pair<y / 2>(s));
    return 15;
  } else if constexpr (z == 2) {
    const Word address = fetch_word(s, bus);
    if constexpr (Opcode == 0x22)
      write_word(bus, address, index);
    else
      index = read_word(bus, address);
    s.wz = address + 1;
    return 20;
  } else if constexpr (z == 3) {
    index += Opcode == 0x23 ? 1 : -1;
    return 10;
  } else if constexpr (z == 6) {
    set_half<y>(s, index, fetch(s, bus));
    return 11;
  } else {
    set_half<y>(s, index, count<z == 5>(s, half<y>(s, index)));
    return 8;
  }
}

// Gives 0, having done nothing, for an opcode that takes no index.
template <class B>
LISTCHECK_8080_INLINE unsigned indexed(State& s, B& bus, Word& index, Byte opcode) {
  switch (opcode) {
#define LISTCHECK_CASE(n)                                           \
  case n:                                                           \
    if constexpr (takes_index(n)) return indexed<n>(s, bus, index); \
    break;
    LISTCHECK_8080_OPCODES(LISTCHECK_CASE)
#undef LISTCHECK_CASE
  }
  return 0;
}

}  // namespace listcheck::detail::z80
