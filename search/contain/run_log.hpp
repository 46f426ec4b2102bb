#pragma once

#include <array>
#include <listcheck/detail/subject.hpp>
#include <memory>

#include "models/own_code.hpp"
#include "models/skip.hpp"
#include "models/step.hpp"
#include "props/bucket_probe.hpp"
#include "support/relaxed.hpp"

namespace listcheck::detail {

// What a search covered.
struct Tally {
  std::array<std::uint64_t, kMostOperationNames> by_operation{};
  std::uint64_t traces = 0;
  std::uint32_t peak_live = 0;
  std::uint64_t peak_bytes = 0;   // of an allocator's live blocks
  std::uint64_t arena_bytes = 0;  // known once there has been one
  // Only a Runner counts these, but for a proof's refusals.
  std::uint64_t skipped = 0;    // steps that named their nodes rightly, and still did not apply
  std::uint16_t has_freed = 0;  // by an effect of the user's own
  std::array<std::uint64_t, kMostOperationNames> refused_by_operation{};
  std::array<std::uint16_t, kMostLists> list_was_used{};  // not bytes, whose stores may alias anything

  std::uint64_t operations() const;
  void add(const Tally& other);
  void note_bytes(Word live_bytes, std::span<const Block> arena);
};

// What became of a step.
struct StepRecord {
  Slot node = kNoSlot;  // the one that it made, named, popped or found
  Skip skip = Skip::none;
  bool refused = false;
  std::uint16_t live = 0;  // before it

  bool was_skipped() const { return skip != Skip::none; }
};

// Memory that a child shares with its parent. Each step is written here before it runs, so that the parent
// has the trace whatever becomes of the child. A wild subject can scribble here too, so the parent checks
// what it reads.
struct RunLog {
  enum class State : std::uint32_t { running, failed, finished, tired };

  Relaxed<State> state;
  Relaxed<std::uint32_t> length;  // steps begun
  Relaxed<std::uint64_t> pulse;   // with `length`, shows progress
  RelaxedFlag is_reading;         // see Checker::report_reading_to
  RelaxedFlag must_stop;          // from the parent
  RelaxedFlag is_finishing;       // see Runner::finish
  RelaxedFlag is_dying;           // ASan is writing its report
  RelaxedFlag has_cut_a_trace;    // see Runner::steps_allowed
  Relaxed<std::uint64_t> case_index;
  Relaxed<std::uint64_t> case_limit;  // from the parent: a lower case has failed, or time is up
  Tally tally;                        // by relaxed loads and stores

  // The parent reads the rest only once the child has answered or ended.
  BucketProbe probe;
  OwnCodeNote own_code;
  std::array<char, 64> member;  // see MemberNotes
  PropertySet broken;
  Slot suspect;  // the node of the first wrong field
  std::array<Step, kLongestTrace> steps;
  std::array<StepRecord, kLongestTrace> records;

  // The steps begun, up to the first that is not well formed, and one for a key that was being probed.
  Steps trace(const SubjectSpec& subject) const;
};

struct RunLogUnmapper {
  void operator()(RunLog* log) const;
};
using SharedRunLog = std::unique_ptr<RunLog, RunLogUnmapper>;

// All zero, between guard pages. Only the pages that get used cost memory.
SharedRunLog make_run_log();

// Whether the checker can run this as step `index` of a trace.
bool is_well_formed(const Step& step, std::size_t index, const SubjectSpec& subject);

}  // namespace listcheck::detail
