// Inserts node after node into one list, and finds the handles and links that would explain what happened.
#pragma once

#include "machine/starter/structure.hpp"

namespace listcheck::detail::starter {

struct Fill {
  std::vector<Run> runs;              // without the refusal
  std::vector<SharedSnapshot> early;  // the memory after each of the first few
  bool was_refused = false;
  bool is_endless = false;
  AddressSet touched;  // by the calls of `runs`
};

// `outline` has the model and the inserter, and for nodes that the caller supplies, the handles and capacity.
Fill fill_list(const Context& context, const Structure& outline);

// Each is `outline` with handles, a capacity, a root and links by which the first insertions read right.
std::vector<Structure> explain_fill(const Context& context, const Structure& outline, const Fill& fill);

}  // namespace listcheck::detail::starter
