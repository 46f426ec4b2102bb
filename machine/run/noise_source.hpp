// What a step's noise number puts in the registers. Saved traces rely on it, so it may only be added to.
#pragma once

#include "machine/cpu/mos6502_state.hpp"
#include "machine/descriptor/registers.hpp"
#include "support/random.hpp"

namespace listcheck::detail {

class NoiseSource {
 public:
  explicit NoiseSource(std::uint32_t noise) : noise_(noise), random_(noise) {}

  // For the operation's next call.
  [[gnu::always_inline]] void fill(Cpu cpu, Number* slots) {
    const bool has_bytes = is_6502(cpu);
    const std::uint32_t end = has_bytes || cpu == Cpu::sm83 ? slot::kHl + 1 : slot::kFixed;
    std::uint64_t bits = 0;
    for (std::uint32_t each = slot::kFirstRegister; each < end; ++each, bits >>= 16) {
      if (each % 4 == slot::kFirstRegister % 4)
        bits = noise_ > 1 ? random_.next() : 0 - std::uint64_t{noise_};
      slots[each] = static_cast<Number>(bits & (has_bytes ? 0xFF : 0xFFFF));
    }
    if (has_bytes) slots[slot::kP] &= kFlagsOf6502;
  }

 private:
  static constexpr Number kFlagsOf6502 =
      Mos6502State::kCarry | Mos6502State::kZero | Mos6502State::kOverflow | Mos6502State::kNegative;

  std::uint32_t noise_;
  Random random_;
};

}  // namespace listcheck::detail
