// Which field is the value, and which values it takes.
#pragma once

#include "machine/starter/structure.hpp"

namespace listcheck::detail::starter {

// The structure with each field that could be the value, in each order that `routines` may keep.
std::vector<Structure> with_values(const Context& context, const Structure& structure,
                                   std::span<const Routine* const> routines);

}  // namespace listcheck::detail::starter
