#pragma once

#include "search/confirm/failure.hpp"
#include "search/contain/sandbox.hpp"

namespace listcheck::detail {

// Watches a run. It has two halves because the subject runs in another process.
struct StepObserver {
  // In the child, after init and after each step that comes back. Gives a message, or nothing.
  std::function<std::string(Checker& checker, std::size_t steps_run, const StepVerdict& verdict)> describe;
  // In the parent, for each message.
  std::function<void(std::string_view message)> receive;
};

struct IsolatedRun {
  Tally tally;
  std::vector<StepRecord> records;  // up to the failing step
  std::optional<Failure> failure;
};

// Runs one trace in a fresh process, at the full hang limit, and gathers the evidence if it fails.
// An interruption ends it early, without a failure, only where `may_be_interrupted`.
IsolatedRun run_isolated(Sandbox& sandbox, std::span<const Step> steps, const StepObserver& observer = {},
                         bool may_be_interrupted = false);

}  // namespace listcheck::detail
