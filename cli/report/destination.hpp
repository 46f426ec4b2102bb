#pragma once

#include "cli/options.hpp"

namespace listcheck::detail {

// Throws InputError when a file that the options say to write is one of the command's arguments, or is named
// twice.
void check_destinations(const Options& options);

}  // namespace listcheck::detail
