#include "machine/cpu/sm83.hpp"
#include "machine/run/chip_8080.hpp"
#include "machine/run/core_of.hpp"

namespace listcheck::detail {
namespace {

struct ChipSm83 : Chip8080 {
  using State = Sm83State;

  static State fresh() {
    State state;
    state.ime = true;
    return state;
  }

  static bool accepts_interrupt(const State& state) { return Sm83::accepts_interrupt(state); }

  template <class B>
  LISTCHECK_8080_INLINE unsigned step(State& state, B& bus) const {
    return Sm83::step(state, bus);
  }
};

}  // namespace

const Core& sm83_core() {
  static const CoreOf<ChipSm83> core;
  return core;
}

}  // namespace listcheck::detail
