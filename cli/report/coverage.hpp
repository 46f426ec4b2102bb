// What a campaign reached, for the terminal, for JSON and for LCOV.
#pragma once

#include "cli/report/entry.hpp"
#include "fuzz/campaign/campaign.hpp"

namespace listcheck::detail {

// Lines that are indented by two.
std::string harvest_text(const Harvest& harvest, const std::string& folder);
void add_harvest(Json& json, const Harvest& harvest);

// A record for each source file. Empty when no instruction has a source line.
std::string lcov_records(std::span<const SurveyedRoutine> routines);

}  // namespace listcheck::detail
