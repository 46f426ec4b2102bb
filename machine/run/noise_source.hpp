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
    if (is_6502(cpu)) {
      fill_slots<slot::kHl + 1, 0xFF>(slots);
      slots[slot::kP] &= kFlagsOf6502;
    } else if (cpu == Cpu::sm83) {
      fill_slots<slot::kHl + 1, 0xFFFF>(slots);
    } else {
      fill_slots<slot::kFixed, 0xFFFF>(slots);
    }
  }

 private:
  static constexpr Number kFlagsOf6502 =
      Mos6502State::kCarry | Mos6502State::kZero | Mos6502State::kOverflow | Mos6502State::kNegative;

  template <std::uint32_t kEnd, std::uint64_t kMask>
  [[gnu::always_inline]] void fill_slots(Number* slots) {
    std::uint64_t bits = 0;
#pragma GCC unroll 16
    for (std::uint32_t each = slot::kFirstRegister; each < kEnd; ++each, bits >>= 16) {
      if (each % 4 == slot::kFirstRegister % 4)
        bits = noise_ > 1 ? random_.next() : 0 - std::uint64_t{noise_};
      slots[each] = static_cast<Number>(bits & kMask);
    }
  }

  std::uint32_t noise_;
  Random random_;
};

}  // namespace listcheck::detail
