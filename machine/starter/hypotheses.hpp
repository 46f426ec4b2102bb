// From one routine that inserts, the structures that the program may have.
#pragma once

#include "machine/starter/fill.hpp"

namespace listcheck::detail::starter {

// hypotheses.cpp. The likeliest come first. They have no values yet.
std::vector<Structure> hypotheses_from(const Context& context, ModelKind model, const Routine& inserter,
                                       std::string_view meaning);

// extents.cpp
// Finds the other lists, where the inserter takes one. Says whether the first can be a list at all.
bool count_lists(const Context& context, const Fill& fill, Structure& structure);
// Holds the capacity against the room that the labels leave, or takes it from there.
void fit_capacity(const Context& context, const Fill& fill, Structure& structure);

// values.cpp. The structure with each field that could be the value, in each order that `routines` may keep.
std::vector<Structure> with_values(const Context& context, const Structure& structure,
                                   std::span<const Routine* const> routines);

}  // namespace listcheck::detail::starter
