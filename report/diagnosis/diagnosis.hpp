#pragma once

#include "search/confirm/failure.hpp"
#include "search/contain/sandbox.hpp"

namespace listcheck::detail {

// A sentence on where a failure may come from, if there is evidence for one: a slip in the descriptor or
// adapter whose correction makes the code pass, or memory that nothing set. Otherwise it is empty.
std::string diagnose(Sandbox& sandbox, const Failure& failure);

}  // namespace listcheck::detail
