// A trace as the HTML page steps through it.
#pragma once

#include "report/entry.hpp"

namespace listcheck::detail {

// A frame for the state after each step, as its difference from the last. A long trace loses its first
// frames.
Json frames_of(Sandbox& sandbox, std::span<const Step> steps);

// The same up to the failing step, and then that step's picture.
Json frames_of(Sandbox& sandbox, const Failure& failure);

}  // namespace listcheck::detail
