// The NMOS 6502 and the WDC 65C02, an instruction at a time.
//
//   using Core = Mos6502<Cpu::wdc65c02>;
//   Core::State state{.pc = 0x0800};
//   while (state.halt == Halt::running) cycles += Core::step(state, bus);
//
// `step` inlines whole. The status register is `state.p()` and `state.set_p()`.
//
// Opcodes. All 256 of each chip run, with decimal mode and the cycles for crossing a page. Of the NMOS chip's
// unstable ones, ane and lax #n use the constant $ee, and sha, shx, shy and tas mask their byte with the
// address's high byte plus one. Undefined NOPs fetch their operand bytes and read no data.
//
// Halting. `step` sets `halt` and never looks at it. jam is `illegal` and stp is `waiting`, with pc left on
// the opcode. wai is `waiting`, and a sha, shx, shy or tas that crosses a page is `illegal`, with pc after
// it.
//
// Interrupts. cli, sei and plp change the mask after the chip has polled its IRQ line, so `accepts_interrupt`
// answers by the old mask for one more instruction: no IRQ is taken straight after cli, and one can be
// straight after sei. rti acts at once.
#pragma once

#include "machine/cpu/cpu.hpp"
#include "machine/cpu/mos6502_execution.hpp"
#include "machine/cpu/mos6502_state.hpp"

namespace listcheck::detail {

template <Cpu V>
struct Mos6502 {
  static_assert(V == Cpu::mos6502 || V == Cpu::wdc65c02);

  using State = Mos6502State;

  template <Bus B>
  LISTCHECK_6502_INLINE static unsigned step(State& state, B& bus) {
    state.mask_just_flipped = false;
    mos6502::Execution<V, B> execution(state, bus);
    // clang-format off
#define LISTCHECK_1(n) case (n): return execution.template run<(n)>();
#define LISTCHECK_4(n) LISTCHECK_1(n) LISTCHECK_1((n) + 1) LISTCHECK_1((n) + 2) LISTCHECK_1((n) + 3)
#define LISTCHECK_16(n) LISTCHECK_4(n) LISTCHECK_4((n) + 4) LISTCHECK_4((n) + 8) LISTCHECK_4((n) + 12)
#define LISTCHECK_64(n) LISTCHECK_16(n) LISTCHECK_16((n) + 16) LISTCHECK_16((n) + 32) LISTCHECK_16((n) + 48)
    switch (execution.fetch()) { LISTCHECK_64(0) LISTCHECK_64(64) LISTCHECK_64(128) LISTCHECK_64(192) }
#undef LISTCHECK_1
#undef LISTCHECK_4
#undef LISTCHECK_16
#undef LISTCHECK_64
    // clang-format on
    __builtin_unreachable();
  }

  LISTCHECK_6502_INLINE static bool accepts_interrupt(const State& state) {
    return state.masked == state.mask_just_flipped;
  }
};

}  // namespace listcheck::detail
