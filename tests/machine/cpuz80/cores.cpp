#include "tests/machine/cpuz80/cores.hpp"

namespace listcheck::detail {

unsigned step_z80(Z80State& state, FlatBus& bus) { return Z80<Cpu::z80>::step(state, bus); }
unsigned step_z80n(Z80State& state, NextBus& bus) { return Z80<Cpu::z80n>::step(state, bus); }
unsigned step_sm83(Sm83State& state, FlatBus& bus) { return Sm83::step(state, bus); }

}  // namespace listcheck::detail
