// Which routines to run: those that the user named, or else those that the labels suggest.
#pragma once

#include "machine/starter/structure.hpp"

namespace listcheck::detail::starter {

struct Suggestion {
  ModelKind model = ModelKind::lists;
  std::vector<Routine> routines;
};

// Throws InputError.
Suggestion named_routines(const Survey& survey, std::span<const NamedOperation> operations);

// At least one, and the likeliest first.
std::vector<Suggestion> suggested_routines(const Survey& survey);

}  // namespace listcheck::detail::starter
