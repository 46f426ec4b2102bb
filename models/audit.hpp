#pragma once

#include "models/model.hpp"
#include "support/random.hpp"

namespace listcheck::detail {

// Ordinary steps whose answers bring out what no field may show. They drain a sequence; look up what a table
// should hold, what it has held, and `other_keys`; or free every block and then ask for the largest.
// There are none for a model with nodes.
Steps audit_of(Subject& subject, const Model& model, Random& random, std::span<const Word> other_keys = {});

}  // namespace listcheck::detail
