#pragma once

#include <span>
#include <string>

#include "props/capabilities/coverage.hpp"

namespace listcheck::detail {

// The files that the symbols name for this code, but that were not found or are too short.
std::vector<std::string> missing_sources(std::span<const SurveyedRoutine> routines);

// An LCOV record for each source file that was found. Empty when there is none.
std::string lcov_records(std::span<const SurveyedRoutine> routines);

}  // namespace listcheck::detail
