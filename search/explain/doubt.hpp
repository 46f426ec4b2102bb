#pragma once

#include "search/contain/sandbox.hpp"

namespace listcheck::detail {

// Whether the operation that ends a failing trace fails there on its first use, and in a few ordinary calls
// as well. That is how a wrong descriptor or adapter shows; a fault in the code mostly spares some calls.
bool never_works(Sandbox& sandbox, std::span<const Step> failing);

}  // namespace listcheck::detail
