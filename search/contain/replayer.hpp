#pragma once

#include "search/contain/sandbox.hpp"

namespace listcheck::detail {

// What a trace did, up to and including the step that failed.
struct Replayed {
  Steps steps;  // with ordinary names only
  std::vector<StepRecord> records;
  PropertySet broken;
  Slot suspect = kNoSlot;
};

// Runs one trace after another: a native subject's in a child that lives until it fails, an emulated one's
// here. A subject serves one checker at a time, so keep no two of these for an emulated subject.
class Replayer {
 public:
  Replayer(Sandbox& sandbox, double hang_seconds);

  // `steps` may hold loose names. The result lasts until the next call.
  const Replayed& run(std::span<const Step> steps);
  // By Runner::skim, for a native subject.
  const Replayed& skim(std::span<const Step> steps);
  const Sandbox& sandbox() const { return sandbox_; }
  const Tally& tally() const { return log_->tally; }

 private:
  enum Way : char { kReplay = 'r', kSkim = 's' };

  const Replayed& run(std::span<const Step> steps, Way way);
  PropertySet run_in_child(std::span<const Step> steps, Way way);

  Sandbox& sandbox_;
  double hang_seconds_;
  SharedRunLog log_ = make_run_log();
  std::optional<Runner> runner_;
  std::optional<Child> child_;
  std::uint64_t child_steps_ = 0;
  Replayed replayed_;
};

}  // namespace listcheck::detail
