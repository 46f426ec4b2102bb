#pragma once

#include <listcheck/listcheck.hpp>

#include "bench/faults/planted.hpp"

namespace bench {

// An array that closes its gaps.
struct PlantedArray {
  static constexpr listcheck::SequenceShape shape{.capacity = 300, .value_bits = 16};

  static void listcheck_operations(listcheck::Operations<PlantedArray>& ops) {
    ops.add("push_back", listcheck::does::push_back,
            [](PlantedArray& array, int value) { return array.put(array.count, value); });
    ops.add("insert_at", listcheck::does::insert_at, &PlantedArray::put);
    ops.add("remove_at", listcheck::does::remove_at, &PlantedArray::take);
    ops.size(&PlantedArray::count);
    ops.item(&PlantedArray::at);
  }

  bool put(int position, int value) {
    if (count == shape.capacity) return false;
    std::copy_backward(items.data() + position, items.data() + count, items.data() + count + 1);
    items[position] = value;
    ++count;
    return true;
  }

  int take(int position) {
    const int value = items[position];
    int moved = --count - position;
    if (has("array/moves-255-bytes")) moved = (moved * 2 & 0xFF) / 2;
    if (has("array/forgets-remainder") && moved >= 8) moved -= moved % 8;
    std::copy(items.data() + position + 1, items.data() + position + 1 + moved, items.data() + position);
    return value;
  }

  std::uint16_t at(int position) const { return items[position]; }

  std::array<std::uint16_t, shape.capacity> items{};
  int count = 0;
};

}  // namespace bench
