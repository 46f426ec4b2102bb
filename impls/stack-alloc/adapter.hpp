#pragma once

#include <listcheck/listcheck.hpp>

#include "impls/stack-alloc/stack_alloc.hpp"

namespace stack_alloc {

template <int kCapacity, Fault kFault = Fault::none>
struct Adapter {
  static constexpr listcheck::Shape shape{
      .capacity = kCapacity,
      .null = kNoSlot,
      .reuse = listcheck::Reuse::lifo,
      .tolerates = kFault == Fault::double_free ? listcheck::Misuse::free_node : listcheck::Misuse::none};

  void init() { slots.init(); }
  auto alloc() { return slots.take(); }
  void free(std::uint8_t node) { slots.release(node); }

  auto free_size() const { return slots.count; }
  auto free_entry(int index) const { return slots.stack[index]; }

  Slots<kCapacity, kFault> slots;
};

template <Fault kFault = Fault::none>
using Full = Adapter<128, kFault>;
template <Fault kFault = Fault::none>
using Small = Adapter<4, kFault>;

}  // namespace stack_alloc
