// Occupancy, cycles and coverage for the charts of a passing page. They are gathered afterwards, so that they
// cost a search nothing.
#pragma once

#include "cli/report/entry.hpp"

namespace listcheck::detail {

// Of one trace.
Json profile_of(Sandbox& sandbox, std::span<const Step> steps);

// Of the first random traces from this seed, for no more operations than the search ran.
Json sampled_profile(Sandbox& sandbox, std::uint64_t seed, std::uint64_t searched);

}  // namespace listcheck::detail
