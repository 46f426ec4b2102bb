#pragma once

#include "search/contain/sandbox.hpp"
#include "search/generate/generator.hpp"

namespace listcheck::detail {

// Expands a plan and runs it in this process, until it ends or the log says stop. Says whether everything
// held.
bool run_case(Runner& runner, Generator& generator, const Plan& plan);

// The same in a child, for the trace alone. One that fails ends at its failing step.
Steps trace_of(Sandbox& sandbox, const Plan& plan);

}  // namespace listcheck::detail
