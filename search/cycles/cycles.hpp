#pragma once

#include "search/cycles/climb.hpp"
#include "search/result.hpp"

namespace listcheck::detail {

struct Timing {
  Result result;
  std::string_view unit;
  std::vector<CycleRange> cycles;  // by operation, with ordinary names
  // Every state was tried, under `assumptions`, and no other value, key or noise was seen to go beyond those.
  bool is_exact = false;
  std::uint64_t states = 0;
  std::vector<std::string> assumptions;
};

// Explores as many states as is quick, and then climbs. A call that exceeds its max_cycles is a failure, but
// the search goes on to the worst. Throws InputError for a subject that has no cycles.
Timing time_operations(Sandbox& sandbox, ExploreOptions exploring, const ClimbOptions& climbing,
                       const Corpus* corpus);

}  // namespace listcheck::detail
