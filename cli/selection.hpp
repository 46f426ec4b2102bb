// --only and --except.
#pragma once

#include <span>

#include "cli/target.hpp"

namespace listcheck::detail {

// Leaves out of each subject what the options say. A name need only be an operation of one of them.
// Throws InputError.
void select_operations(std::span<Target> targets, const Options& options);

}  // namespace listcheck::detail
