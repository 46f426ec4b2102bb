#pragma once

#include "search/contain/runner.hpp"
#include "search/generate/generator.hpp"

namespace listcheck::detail {

// Picks the arguments of an operation that was chosen, and runs it. Says whether everything held.
using RandomStep = bool (*)(Runner&, ArgumentPicker&, Generator::Choice);

// One that is compiled for this operation, if it is among the commonest.
RandomStep random_step_for(const Operation& operation, const Checker& checker);

}  // namespace listcheck::detail
