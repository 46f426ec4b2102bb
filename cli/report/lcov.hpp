#pragma once

#include <span>
#include <string>

#include "props/capabilities/coverage.hpp"

namespace listcheck::detail {

// An LCOV record for each source file. Empty when no instruction has a source line.
std::string lcov_records(std::span<const SurveyedRoutine> routines);

}  // namespace listcheck::detail
