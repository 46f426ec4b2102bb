// What a campaign reached, for the terminal and for JSON.
#pragma once

#include "fuzz/campaign/campaign.hpp"
#include "report/entry.hpp"

namespace listcheck::detail {

// Lines that are indented by two.
std::string campaign_text(const CampaignResult& outcome, const std::string& folder);
void add_campaign(Json& json, const CampaignResult& outcome);

}  // namespace listcheck::detail
