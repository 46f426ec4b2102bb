#pragma once

#include <listcheck/listcheck.hpp>

#include "impls/ring/ring.hpp"

namespace ring {

template <class Buffer, int kCapacity>
struct Adapter : Buffer {
  static constexpr listcheck::SequenceShape shape{.capacity = kCapacity};

  static void listcheck_operations(listcheck::Operations<Adapter>& ops) {
    ops.add("push_back", listcheck::does::push_back, [](Adapter& keys, int key) { return keys.put(key); });
    ops.add("pop_front", listcheck::does::pop_front, [](Adapter& keys) { return keys.get(); });
    ops.size([](Adapter& keys) { return keys.count; });
    ops.item([](Adapter& keys, int position) { return keys.at(position); });
  }
};

using Full = Adapter<Keys<16>, 16>;
using Small = Adapter<Keys<4>, 4>;

}  // namespace ring
