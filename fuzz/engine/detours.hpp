// Keeps a known fault from ending every trace. Each step has a few traits, such as its operation and value.
// After a failure, the next traces leave out the steps that have a trait which often fails.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "support/relaxed.hpp"

namespace listcheck::detail {

// It must start as zeros, as in Shared. Workers update it without a lock: a lost count does no harm.
class Detours {
 public:
  using Traits = std::array<std::uint16_t, 6>;

  // How many traces take detours after a failure. One that took long, or cost a worker, earns more.
  static constexpr std::uint32_t kAfterCheapFailure = 8;
  static constexpr std::uint32_t kAfterCostlyFailure = 5'000;

  bool knows_failures() const { return knows_failures_; }
  // Says whether the next trace takes detours.
  bool begin_trace() {
    const std::uint32_t left = wary_traces_;
    if (left != 0) wary_traces_ = left - 1;
    return left != 0;
  }

  // A trait may have been no more than a bystander, so a step with it is let through ever more seldom.
  bool leaves_out(const Traits& traits) {
    return std::any_of(traits.begin(), traits.end(), [&](std::uint16_t trait) {
      Odds& odds = odds_[trait];
      const std::uint64_t failures = odds.failures;
      if (failures < 2 || failures <= odds.passes / 4) return false;
      const std::uint64_t left_out = odds.left_out + 1;
      const bool is_due = left_out > 2 * failures * failures * failures;
      odds.left_out = is_due ? 0 : left_out;
      return !is_due;
    });
  }

  void note_pass(const Traits& traits) {
    for (const std::uint16_t trait : traits) {
      if (odds_[trait].failures != 0) odds_[trait].passes = odds_[trait].passes + 1;
    }
  }

  void note_failure(const Traits& traits, bool was_costly) {
    // Until the first failure, nobody works out the traits.
    for (const std::uint16_t trait : traits)
      odds_[trait].failures = odds_[trait].failures + (knows_failures_ ? 1 : 0);
    wary_traces_ =
        std::max<std::uint32_t>(wary_traces_, was_costly ? kAfterCostlyFailure : kAfterCheapFailure);
    knows_failures_ = true;
  }

 private:
  struct Odds {
    Relaxed<std::uint64_t> failures, passes, left_out;
  };

  RelaxedFlag knows_failures_;
  Relaxed<std::uint32_t> wary_traces_;
  std::array<Odds, 0x10000> odds_;
};

}  // namespace listcheck::detail
