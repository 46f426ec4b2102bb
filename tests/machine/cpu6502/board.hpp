#pragma once

#include "machine/cpu/mos6502_state.hpp"
#include "tests/helpers/flat_bus.hpp"

namespace listcheck::detail {

// Either core on a flat bus, compiled once for all the tests.
struct Board {
  Cpu cpu;
  Mos6502State state{.pc = 0x0200};
  FlatBus bus;

  unsigned step();
  bool accepts_interrupt() const;

  // Steps through one instruction, placed at pc.
  unsigned run(std::initializer_list<std::uint8_t> bytes) {
    bus.load(state.pc, bytes);
    return step();
  }
};

}  // namespace listcheck::detail
