// Occupancy, cycles and coverage for the charts of a passing page. They are gathered afterwards, so that they
// cost a search nothing.
#pragma once

#include "report/entry.hpp"
#include "search/shrink/shrink.hpp"

namespace listcheck::detail {

struct Sampling {
  std::uint64_t seed = 0;
  bool is_timed = false;  // so shrinking is too
  std::function<void(const Catch&)> on_caught;
  ShrinkProgress on_shrinking;
};

// Gives an entry that has neither a failure nor charts those of its trace, or else of the first random traces
// from this seed, for no more operations than its search ran. If one of these fails, the entry gets that
// failure instead, shrunk and saved like any other.
void add_profile(Entry& entry, const Sampling& sampling);

}  // namespace listcheck::detail
