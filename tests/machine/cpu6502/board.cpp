#include "tests/machine/cpu6502/board.hpp"

#include "machine/cpu/mos6502.hpp"

namespace listcheck::detail {

using Nmos = Mos6502<Cpu::mos6502>;
using Wdc = Mos6502<Cpu::wdc65c02>;

unsigned Board::step() { return cpu == Cpu::mos6502 ? Nmos::step(state, bus) : Wdc::step(state, bus); }

bool Board::accepts_interrupt() const {
  return cpu == Cpu::mos6502 ? Nmos::accepts_interrupt(state) : Wdc::accepts_interrupt(state);
}

}  // namespace listcheck::detail
