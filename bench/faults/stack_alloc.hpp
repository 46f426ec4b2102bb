#pragma once

#include "bench/faults/planted.hpp"
#include "impls/stack-alloc/adapter.hpp"

namespace bench {

struct PlantedStackAlloc : stack_alloc::Full<> {
  std::uint8_t alloc() {
    if (slots.count == 0) return has("stack-alloc/zero-when-empty") ? 0 : stack_alloc::kNoSlot;
    const std::uint8_t slot = slots.stack[--slots.count];
    if (has("stack-alloc/tally-carries") && ++handed_out == 0) ++slots.count;
    return slot;
  }

  void free(std::uint8_t slot) {
    if (has("stack-alloc/drops-slot-zero") && slot == 0) return;
    if (has("stack-alloc/guard-too-tight") && slots.count + 1U >= slots.stack.size()) return;
    if (!has("stack-alloc/release-stores-nothing")) slots.stack[slots.count] = slot;
    ++slots.count;
  }

  std::uint8_t handed_out = 0;
};

}  // namespace bench
