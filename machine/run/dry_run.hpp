#pragma once

#include "machine/descriptor/descriptor.hpp"

namespace listcheck::detail {

// Runs one fixed trace that fills the pool, to learn what memory the program uses. Moves a default stack out
// of that memory, and adds assumptions for the move and for what BankHints sees.
void fit_to_dry_run(Descriptor& descriptor);

// Runs the start-up code and init, to learn Descriptor::resting. Fields and labels depend on that.
void find_resting_banks(Descriptor& descriptor);

}  // namespace listcheck::detail
