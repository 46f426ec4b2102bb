#pragma once

#include "props/checker.hpp"
#include "search/contain/growth.hpp"
#include "search/contain/run_log.hpp"

namespace listcheck::detail {

// A candidate trace may name a node by where it is, for when the step that made it is not known. Runner turns
// these into ordinary names, so the trace in the log holds none.
inline constexpr std::uint32_t kLooseName = 0x80000000;
constexpr bool is_loose(Word name) { return name != kNullNode && name >= kLooseName; }
constexpr std::uint32_t node_in_slot(Slot slot) { return kLooseName | slot; }
constexpr std::uint32_t node_from_head(std::uint32_t list, std::uint32_t place) {
  return kLooseName | 1U << 29 | list << 16 | place;
}
constexpr std::uint32_t node_from_tail(std::uint32_t list, std::uint32_t place) {
  return kLooseName | 2U << 29 | list << 16 | place;
}
// A position may be loose too. One that is past the end then stands for the nearest that is not.
constexpr Word position_near(Word position) { return kLooseName | position; }
constexpr Word position_from_end(std::uint32_t back) { return kLooseName | 1U << 29 | back; }

// Runs the checked step, and keeps the log up to date.
class Runner {
 public:
  Runner(Subject& subject, Reading reading, RunLog& log)
      : checker_(subject, reading), log_(log), growth_(subject.spec().capacity) {
    checker_.report_probes_to(&log.probe);
    if (reading <= Reading::bulk) checker_.report_reading_to(&log.is_reading);
  }

  Checker& checker() { return checker_; }
  RunLog& log() { return log_; }
  std::uint32_t length() const { return length_; }

  // Each of these says whether everything held. Otherwise the log says what broke.
  bool start();
  // Runs next_step(). One that is skipped leaves no trace.
  bool run_next();
  // The same for this step, where `run(index)` is the checker's.
  [[gnu::always_inline]] bool run_next(const Signature& signature, const Step& step, auto run) {
    Step& logged = next_step();
    copy_arguments(signature, step, logged);
    logged.operation = step.operation;
    logged.noise = step.noise;
    return run_logged(signature, step.operation, run);
  }
  // After the last step.
  bool end() { return accept(checker_.end(length_)); }
  // Takes the verdict on the last step, or on init.
  [[gnu::always_inline]] bool accept(PropertySet broken) {
    if (!broken.empty()) [[unlikely]]
      post_failure(broken);
    return broken.empty();
  }
  // Ends a trace that held. The adapter's destructor runs while the log still has the trace, so that a
  // crash there is not laid to the next one.
  void finish();
  // Between traces: whether a native subject has leaked so much that a new process should take over.
  bool has_outgrown_process() { return checker_.subject().spec().native && growth_.exceeds(); }
  // For a trace that is made up as it runs: how many steps may follow before asking again. None once the
  // parent says stop, or the trace itself has leaked too much.
  std::uint32_t steps_allowed();
  Step& next_step() { return log_.steps[length_]; }

  // A step of a given trace: it keeps its place even when it is skipped, and leaves a record.
  StepVerdict run(const Step& step);
  // From the start. `steps` may be the log's own.
  bool replay(std::span<const Step> steps);
  // The same, but the subject is not read between allocations. So a failure may show late, or not at all.
  bool skim(std::span<const Step> steps);

 private:
  [[gnu::always_inline]] bool run_logged(const Signature& signature, std::uint32_t operation, auto run) {
    const StepVerdict verdict = advance(signature, operation, run);
    if (verdict.skip != Skip::none) --length_;
    return verdict.broken.empty();
  }

  // The step is in the log before the subject can crash: calling the subject is a barrier.
  [[gnu::always_inline]] StepVerdict advance(const Signature& signature, std::uint32_t operation, auto run) {
    const std::uint32_t index = length_;
    log_.length = length_ = index + 1;
    const StepVerdict verdict = run(index);
    count(signature, operation, verdict);
    accept(verdict.broken);
    return verdict;
  }

  [[gnu::always_inline]] void count(const Signature& signature, std::uint32_t operation,
                                    StepVerdict verdict) {
    Tally& tally = log_.tally;
    if (verdict.skip != Skip::none) [[unlikely]] {
      if (verdict.skip >= Skip::key_present && verdict.skip <= Skip::required) count_relaxed(tally.skipped);
      return;
    }
    count_relaxed(tally.by_operation[operation]);
    const std::uint32_t live = checker_.model().pool().live();
    if (!signature.frees() && live > tally.peak_live) [[unlikely]]
      store_relaxed(tally.peak_live, live);
    if (verdict.refused) return count_relaxed(tally.refused_by_operation[operation]);
    if (signature.row == kOwnRow && live < checker_.call().live) store_relaxed(tally.has_freed, 1);
    if (verdict.node != kNoSlot && !signature.frees())
      store_relaxed(tally.list_was_used[checker_.call().list()], 1);
    if (signature.takes(ParameterKind::size))
      tally.note_bytes(checker_.reference().live_bytes, checker_.subject().handles().arena);
  }

  void post_failure(PropertySet broken);
  std::uint32_t tie_down(std::uint32_t loose_name) const;
  void tie_positions(Step& step) const;

  Checker checker_;
  RunLog& log_;
  std::uint32_t length_ = 0;
  MemoryGrowth growth_;
};

}  // namespace listcheck::detail
