// What a campaign reached, for the terminal and for JSON.
#pragma once

#include "cli/report/entry.hpp"
#include "fuzz/campaign/campaign.hpp"

namespace listcheck::detail {

// Lines that are indented by two.
std::string harvest_text(const Harvest& harvest, const std::string& folder);
void add_harvest(Json& json, const Harvest& harvest);

}  // namespace listcheck::detail
