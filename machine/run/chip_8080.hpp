// What the Z80 and the SM83 share as chips.
#pragma once

#include "machine/cpu/i8080.hpp"
#include "machine/descriptor/registers.hpp"

namespace listcheck::detail {

struct Chip8080 {
  static void load(i8080::Registers& state, const Number* slots) {
    state.pc = slots[slot::kPc];
    state.sp = slots[slot::kSp];
    state.set_af(slots[slot::kAf]);
    state.set_bc(slots[slot::kBc]);
    state.set_de(slots[slot::kDe]);
    state.set_hl(slots[slot::kHl]);
  }

  static void save(const i8080::Registers& state, Number* slots) {
    slots[slot::kPc] = state.pc;
    slots[slot::kSp] = state.sp;
    slots[slot::kAf] = state.af();
    slots[slot::kBc] = state.bc();
    slots[slot::kDe] = state.de();
    slots[slot::kHl] = state.hl();
  }

  [[gnu::always_inline]] static std::uint16_t lowest_used(const i8080::Registers& state) { return state.sp; }
};

}  // namespace listcheck::detail
