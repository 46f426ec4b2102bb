#pragma once

#include <array>
#include <listcheck/detail/description.hpp>
#include <memory>

#include "models/step.hpp"
#include "props/skip.hpp"

namespace listcheck::detail {

// What a search covered.
struct Tally {
  std::array<std::uint64_t, kMostOperationNames> by_operation{};
  std::uint64_t traces = 0;
  std::uint32_t peak_live = 0;

  std::uint64_t operations() const;
  void add(const Tally& other);
};

// What became of a step.
struct StepRecord {
  Slot node = kNoSlot;  // the one that it made, named, popped or found
  Skip skip = Skip::none;
  bool refused = false;

  bool was_skipped() const { return skip != Skip::none; }
};

// Memory that a child shares with its parent. Each step is written here before it runs, so that the parent
// has the trace whatever becomes of the child. A wild subject can scribble here too, so the parent checks
// what it reads.
struct Board {
  enum class State : std::uint32_t { running, failed, finished, tired };

  volatile State state;
  volatile std::uint32_t length;       // steps begun
  volatile std::uint64_t pulse;        // with `length`, shows progress
  volatile bool is_reading;            // see Checker::report_reading_to
  volatile bool must_stop;             // from the parent
  volatile std::uint8_t is_finishing;  // see Runner::finish
  volatile std::uint8_t is_dying;      // ASan is writing its report
  volatile std::uint64_t case_index;
  volatile std::uint64_t case_limit;  // from the parent: a lower case has failed, or time is up
  PropertySet broken;
  Slot suspect;  // the node of the first wrong field
  Tally tally;
  std::array<Step, kLongestTrace> steps;
  std::array<StepRecord, kLongestTrace> records;

  // The steps begun, up to the first that is not well formed.
  Steps trace(const Description& subject) const;
};

struct BoardUnmapper {
  void operator()(Board* board) const;
};
using SharedBoard = std::unique_ptr<Board, BoardUnmapper>;

// All zero, between guard pages. Only the pages that get used cost memory.
SharedBoard make_board();

// Whether the checker can run this as step `index` of a trace.
bool is_well_formed(const Step& step, std::size_t index, const Description& subject);

}  // namespace listcheck::detail
