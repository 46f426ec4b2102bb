// --only and --except.
#pragma once

#include <span>

#include "cli/target.hpp"

namespace listcheck::detail {

// Leaves out of each subject what the options say. A name need only be an operation of one of them.
// Throws InputError.
void select_operations(std::span<Target> targets, const Options& options);

// The names of those that were left out.
std::vector<std::string> left_out_of(const Description& subject);

}  // namespace listcheck::detail
