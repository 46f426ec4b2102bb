// From one routine that inserts, the structures that the program may have.
#pragma once

#include "machine/starter/structure.hpp"

namespace listcheck::detail::starter {

// The likeliest come first. They have no values yet.
std::vector<Structure> hypotheses_from(const Context& context, ModelKind model, const Routine& inserter,
                                       std::string_view meaning);

}  // namespace listcheck::detail::starter
