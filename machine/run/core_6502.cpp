#include "machine/cpu/mos6502.hpp"
#include "machine/run/core_of.hpp"

namespace listcheck::detail {
namespace {

template <Cpu V>
struct Chip6502 {
  using State = Mos6502State;

  static State fresh() { return {}; }

  static void load(State& state, const Number* slots) {
    state.pc = slots[slot::kPc];
    state.s = slots[slot::kSp];
    state.a = slots[slot::kA];
    state.x = slots[slot::kX];
    state.y = slots[slot::kY];
    state.set_p(slots[slot::kP]);
  }

  static void save(const State& state, Number* slots) {
    slots[slot::kPc] = state.pc;
    slots[slot::kSp] = mos6502::kStackPage | state.s;
    slots[slot::kA] = state.a;
    slots[slot::kX] = state.x;
    slots[slot::kY] = state.y;
    slots[slot::kP] = state.p();
  }

  [[gnu::always_inline]] static std::uint16_t lowest_used(const State& state) {
    return mos6502::kStackPage + state.s + 1;
  }

  static bool accepts_interrupt(const State& state) { return Mos6502<V>::accepts_interrupt(state); }

  template <class B>
  LISTCHECK_6502_INLINE unsigned step(State& state, B& bus) const {
    return Mos6502<V>::step(state, bus);
  }
};

}  // namespace

const Core& mos6502_core() {
  static const CoreOf<Chip6502<Cpu::mos6502>> core;
  return core;
}

const Core& wdc65c02_core() {
  static const CoreOf<Chip6502<Cpu::wdc65c02>> core;
  return core;
}

}  // namespace listcheck::detail
