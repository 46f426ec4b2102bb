#pragma once

#include "search/contain/sandbox.hpp"

namespace listcheck::detail {

// When a random search ends. With neither limit it takes about a second, and no fewer than kLeastOperations.
struct HuntOptions {
  std::uint64_t seed = 0;
  std::optional<std::uint64_t> cases;
  std::optional<double> seconds;
  unsigned jobs = 1;
  std::function<void(const Tally&)> on_progress;
  bool is_hasty = false;  // a call counts as hung at a fraction of the limit, so the caller must confirm it
};

inline constexpr std::uint64_t kLeastOperations = 100'000;

struct Hunted {
  Tally tally;
  std::optional<Catch> caught;  // the lowest case that failed, so the same at any number of jobs
  std::uint64_t case_index = 0;
  bool was_first_in_child = false;
  bool has_cut_a_case = false;  // because it leaked
};

// Differs from run to run, and is short enough to type.
std::uint64_t fresh_seed();

// Runs random cases in child processes until one fails, the options are met, or the user interrupts.
Hunted hunt(Sandbox& sandbox, const HuntOptions& options);

}  // namespace listcheck::detail
