#pragma once

#include "machine/run/machine.hpp"
#include "props/capabilities/coverage.hpp"

namespace listcheck::detail {

// Follows every path from the routines that the descriptor calls, and from wherever else there are
// footprints.
std::vector<SurveyedRoutine> survey_routines(const Machine& machine, const Footprints& footprints);

}  // namespace listcheck::detail
