#pragma once

#include "search/confirm/failure.hpp"
#include "search/contain/sandbox.hpp"

namespace listcheck::detail {

// Runs a failure again, to draw its last step and to see whether the fault may lie outside the code.
void explain(Failure& failure, Sandbox& sandbox);

}  // namespace listcheck::detail
