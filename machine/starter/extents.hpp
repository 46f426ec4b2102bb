// How many lists and nodes there are. Where the labels leave room for another number, that is a doubt.
#pragma once

#include "machine/starter/fields.hpp"
#include "machine/starter/fill.hpp"

namespace listcheck::detail::starter {

// Finds the other lists, where the inserter takes one. Says whether the first can be a list at all.
bool count_lists(const Context& context, const Fill& fill, Structure& structure);

// Holds the capacity against the room that the labels leave, or takes it from there.
void fit_capacity(const Context& context, const Fill& fill, Structure& structure);
// The same for indices without links, where only the later fields show the room.
void fit_capacity(const Survey& survey, const FoundFields& fields, Structure& structure);

}  // namespace listcheck::detail::starter
