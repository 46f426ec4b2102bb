// Free slots on a stack: last in, first out, with no links.
#pragma once

#include <array>
#include <cstdint>
#include <numeric>

namespace stack_alloc {

enum class Fault {
  none,
  zero_when_empty,  // an empty stack gives 0, which is also an index
  double_free,      // the guard against a second release fires only when the stack is full
};

inline constexpr std::uint8_t kNoSlot = 0xFF;

template <int kCapacity, Fault kFault = Fault::none>
struct Slots {
  static_assert(kCapacity >= 1 && kCapacity <= kNoSlot);

  void init() {
    std::iota(stack.begin(), stack.end(), 0);
    count = kCapacity;
  }

  std::uint8_t take() {
    if (count == 0) return kFault == Fault::zero_when_empty ? 0 : kNoSlot;
    return stack[--count];
  }

  void release(std::uint8_t slot) {
    if (kFault == Fault::double_free && count == kCapacity) return;
    stack[count++] = slot;
  }

  std::array<std::uint8_t, kCapacity> stack;
  std::uint8_t count;
};

}  // namespace stack_alloc
