// Occupancy, cycles and coverage for the charts of a passing page. They are gathered afterwards, so that they
// cost a search nothing.
#pragma once

#include "cli/report/entry.hpp"

namespace listcheck::detail {

// Gives an entry that has neither a failure nor charts those of its trace, or else of the first random traces
// from this seed, for no more operations than its search ran. If one of these fails, the entry gets that
// failure instead, shrunk and saved like any other.
void add_profile(Entry& entry, std::uint64_t seed, const Options& options);

}  // namespace listcheck::detail
