// Calls at random of the routines that are understood, as evidence for the rest of the layout.
#pragma once

#include "machine/starter/binding.hpp"
#include "machine/starter/trials.hpp"

namespace listcheck::detail::starter {

// A call after which the lists read right.
struct Sample {
  const BoundRoutine* routine = nullptr;
  Request request;
  Trial trial;
  Word popped_value = 0;
  bool is_plain =
      false;  // only insertions without noise led to it, so it is the least likely to show a fault
  std::shared_ptr<const State> before, after;  // only some keep these
};

struct Samples {
  std::vector<Sample> all;
  std::size_t fill = 0;      // so many come first that only insert, into list 0
  bool shows_fault = false;  // some call did not behave
  AddressSet is_state;       // some call read it before writing it

  std::span<const Sample> filling() const { return {all.data(), fill}; }
};

// May find that a full pool drops a node, that only one list was full, or that a suggested routine frees
// none.
void try_full_pool(const Context& context, Fit& fit);

// May find that the order is right only for values without a sign bit.
Samples take_samples(const Context& context, Fit& fit);

}  // namespace listcheck::detail::starter
