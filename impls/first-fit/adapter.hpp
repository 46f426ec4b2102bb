#pragma once

#include <listcheck/listcheck.hpp>

#include "impls/first-fit/first_fit.hpp"

namespace first_fit {

template <class Allocator>
struct Adapter {
  // Besides a request, its gap must hold the padding of the block below, and two headers.
  static constexpr listcheck::ArenaShape shape{.align = sizeof(Header),
                                               .largest = (Allocator::kUnits - 1) * sizeof(Header),
                                               .slack = 3 * sizeof(Header) - 1,
                                               .blocks = Allocator::kUnits / 2 + 1};

  static void listcheck_operations(listcheck::Operations<Adapter>& ops) {
    namespace does = listcheck::does;
    ops.add("alloc", does::alloc, [](Adapter& a, std::size_t size) { return a.heap.allocate(size); });
    ops.add("free", does::free, [](Adapter& a, void* block) { a.heap.release(block); });
    ops.add("resize", does::resize,
            [](Adapter& a, void* block, std::size_t size) { return a.heap.reallocate(block, size); });
    ops.arena([](Adapter& a) { return std::span(a.heap.arena); });
  }

  void init() { heap.init(); }

  Allocator heap;
};

using Full = Adapter<Heap<1024>>;
using Small = Adapter<Heap<36>>;

}  // namespace first_fit
