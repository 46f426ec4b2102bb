#pragma once

#include "props/reference.hpp"

namespace listcheck::detail {

// Fills the model with the nodes that init left live, as far as they are well formed. What is not, a Walk
// then finds.
void adopt_live_nodes(Subject& subject, Reference& reference);

}  // namespace listcheck::detail
