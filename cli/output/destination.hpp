#pragma once

#include <span>

#include "cli/target.hpp"

namespace listcheck::detail {

// Throws InputError when a file that the options say to write is one that the command reads, or that another
// of its outputs needs. Call it once the subjects are open.
void check_destinations(const Options& options, std::span<const Target> targets);

}  // namespace listcheck::detail
