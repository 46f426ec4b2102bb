#pragma once

#include "machine/descriptor/descriptor.hpp"

namespace listcheck::detail {

// Runs one fixed trace that fills the pool, to learn what memory the program uses. Moves a default stack out
// of that memory, and adds assumptions for the move and for writes to what is ROM on the real machine.
void fit_to_dry_run(Descriptor& descriptor);

}  // namespace listcheck::detail
