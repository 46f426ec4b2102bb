#pragma once

#include "search/contain/sandbox.hpp"

namespace listcheck::detail {

// Runs random variants of a failing trace, all shorter than it, and gives the first that fails in any way.
//
// Where a fault needs values in some order, keys that collide or a size that fits, deleting a step upsets the
// numbers of the rest. A variant keeps some of the operations, and chooses their arguments again in view of
// the model.
std::optional<Catch> find_shorter_variant(Sandbox& sandbox, std::span<const Step> failing,
                                          std::optional<double> deadline);

}  // namespace listcheck::detail
