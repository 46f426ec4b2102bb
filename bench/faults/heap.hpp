#pragma once

#include <listcheck/listcheck.hpp>

#include "bench/faults/planted.hpp"

namespace bench {

// A binary heap with its least value on top, as for timers that can be cancelled.
struct PlantedHeap {
  static constexpr listcheck::SequenceShape shape{.capacity = 200, .any_order = true};

  static void listcheck_operations(listcheck::Operations<PlantedHeap>& ops) {
    ops.add("push", listcheck::does::push_back, &PlantedHeap::put);
    ops.add("pop", listcheck::does::pop_least, &PlantedHeap::take_least);
    ops.add("cancel", listcheck::does::remove_at, &PlantedHeap::take);
    ops.size(&PlantedHeap::count);
    ops.item([](PlantedHeap& heap, int position) { return heap.items[position]; });
  }

  bool invariant() const { return std::is_heap(items.data(), items.data() + count, std::greater{}); }

  bool put(int value) {
    if (count == shape.capacity) return false;
    items[count] = value;
    sift_up(count++);
    return true;
  }

  std::optional<int> take_least() { return count == 0 ? std::nullopt : std::optional(take(0)); }

  int take(int position) {
    const int value = items[position];
    items[position] = items[--count];
    if (position < count && !has("heap/cancel-only-sifts-down")) sift_up(position);
    sift_down(position);
    return value;
  }

  void sift_up(int place) {
    if (has("heap/signed-index") && static_cast<std::int8_t>(place) < 0) return;
    for (; place > 0 && items[place] < items[(place - 1) / 2]; place = (place - 1) / 2)
      std::swap(items[place], items[(place - 1) / 2]);
  }

  void sift_down(int place) {
    const int end = has("heap/ignores-lone-child") ? count - 1 : count;
    for (int child = 2 * place + 1; child < end; place = child, child = 2 * place + 1) {
      if (child + 1 < count && items[child + 1] < items[child]) ++child;
      if (items[place] <= items[child]) return;
      std::swap(items[place], items[child]);
    }
  }

  std::array<std::uint8_t, shape.capacity> items{};
  int count = 0;
};

}  // namespace bench
