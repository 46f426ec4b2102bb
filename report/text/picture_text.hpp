#pragma once

#include "search/confirm/failure.hpp"
#include "search/contain/sandbox.hpp"

namespace listcheck::detail {

// Runs the failure's trace again and draws its last step in 80 columns: each list that matters as it was, as
// it should be and as it is, with ^^^ under what is wrong. Empty if there is nothing to draw.
std::string picture_text(Sandbox& sandbox, const Failure& failure);

}  // namespace listcheck::detail
