#include "machine/cpu/z80.hpp"
#include "machine/run/chip_8080.hpp"
#include "machine/run/core_of.hpp"

namespace listcheck::detail {
namespace {

struct ChipZ80 : Chip8080 {
  using State = Z80State;

  static State fresh() {
    State state;
    state.iff1 = state.iff2 = true;
    return state;
  }

  static void load(State& state, const Number* slots) {
    Chip8080::load(state, slots);
    state.ix = slots[slot::kIx];
    state.iy = slots[slot::kIy];
    state.af2 = slots[slot::kAf2];
    state.bc2 = slots[slot::kBc2];
    state.de2 = slots[slot::kDe2];
    state.hl2 = slots[slot::kHl2];
    const Number special = slots[slot::kIr];
    state.i = special >> 8;
    state.set_r(special);
    state.iff2 = (special >> ir::kMaskedBit & 1) == 0;
    state.loaded_i = (special & ir::kLoadedI) != 0;
    state.loaded_r = (special & ir::kLoadedR) != 0;
  }

  static void save(const State& state, Number* slots) {
    Chip8080::save(state, slots);
    slots[slot::kIx] = state.ix;
    slots[slot::kIy] = state.iy;
    slots[slot::kAf2] = state.af2;
    slots[slot::kBc2] = state.bc2;
    slots[slot::kDe2] = state.de2;
    slots[slot::kHl2] = state.hl2;
    slots[slot::kIr] = state.i << 8 | state.r() | (state.iff2 ? 0 : 1 << ir::kMaskedBit) |
                       (state.loaded_i ? ir::kLoadedI : 0) | (state.loaded_r ? ir::kLoadedR : 0);
  }

  static bool accepts_interrupt(const State& state) { return Z80<Cpu::z80>::accepts_interrupt(state); }

  // The Z80N's own opcodes are among those that the Z80 refuses, so one copy of the core serves both.
  template <class B>
  LISTCHECK_8080_INLINE unsigned step(State& state, B& bus) const {
    const unsigned cycles = Z80<Cpu::z80>::step(state, bus);
    if (state.halt != Halt::illegal || !is_next) [[likely]]
      return cycles;
    state.pc += 2;
    const unsigned own_cycles = z80::next_extended(state, bus, bus.fetch(state.pc - 1));
    if (own_cycles == z80::kUndefined) {
      state.pc -= 2;
      return cycles;
    }
    state.halt = Halt::running;
    return own_cycles;
  }

  bool is_next = false;
};

}  // namespace

const Core& z80_core(bool is_next) {
  static const CoreOf<ChipZ80> plain, next(ChipZ80{{}, true});
  return is_next ? next : plain;
}

}  // namespace listcheck::detail
