#pragma once

#include "search/prove/explore.hpp"

namespace listcheck::detail {

struct ClimbOptions {
  std::uint64_t seed = 0;
  std::optional<double> seconds;  // without it, a fixed amount of work, so that the figures repeat
  std::function<void(const Tally&)> on_progress;
};

// Names are loose.
struct Climbed {
  Tally tally;
  std::vector<CycleRange> cycles;
  std::optional<Catch> caught;
};

// From the slowest and the fastest call of each random case, keeps whichever small change to the state or to
// the call makes it more so. It runs in this process, so the subject must be emulated.
Climbed climb(Subject& subject, const ClimbOptions& options);

}  // namespace listcheck::detail
