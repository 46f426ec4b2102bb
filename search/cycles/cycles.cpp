#include "search/cycles/cycles.hpp"

#include <utility>

#include "props/capabilities/cycle_limits.hpp"
#include "search/minimise.hpp"
#include "search/prove/prove.hpp"
#include "support/clock.hpp"
#include "support/errors.hpp"
#include "support/interrupt.hpp"

namespace listcheck::detail {
namespace {

// A larger pool is seldom exhausted, and only its shortest traces are wanted of the exploration.
constexpr std::uint32_t kSmallPool = 6, kMiddlingPool = 16;
constexpr std::uint64_t kStatesOfASmallPool = 1'000'000, kStatesOfAMiddlingPool = 200'000, kFewStates = 5'000;
constexpr std::uint64_t kReplaysToShorten = 1'500;

class TimingSearch {
 public:
  TimingSearch(Sandbox& sandbox, CycleLimits& limits, const Corpus* corpus)
      : sandbox_(sandbox), limits_(limits), corpus_(corpus), no_limits_(sandbox.spec().operations.size()) {}
  TimingSearch(const TimingSearch&) = delete;
  TimingSearch& operator=(const TimingSearch&) = delete;
  ~TimingSearch() { limits_.restore_limits(); }

  Timing run(const ExploreOptions& exploring, const ClimbOptions& climbing) {
    const double started = now();
    search(exploring, climbing);
    Result& result = timing_.result;
    if (!result.failures.empty() && result.failures.front().signature() == Property::cycles) {
      // By how much a limit is broken is just what one then wants to know.
      const Result limited = std::exchange(result, {});
      limits_.impose_limits(no_limits_);
      search(exploring, climbing);
      result.keep(limited.failures.front(), nullptr);
      result.errors.insert(result.errors.end(), limited.errors.begin(), limited.errors.end());
    }
    for (std::size_t operation = 0; operation < timing_.cycles.size(); ++operation) {
      if (was_climbed_[operation] && !is_interrupted()) shorten(operation, timing_.cycles[operation]);
    }
    if (result.failures.empty()) result.note_gaps(sandbox_.spec());
    result.seconds = now() - started;
    return std::move(timing_);
  }

 private:
  void search(const ExploreOptions& exploring, ClimbOptions climbing) {
    const double started = now();
    was_climbed_.assign(no_limits_.size(), false);
    take(prove(sandbox_, exploring, corpus_));
    if (climbing.seconds) *climbing.seconds -= now() - started;
    if (timing_.result.failures.empty()) take(climb(sandbox_.subject, climbing));
  }

  void take(Proof proof) {
    timing_ = {std::move(proof.result), limits_.cycle_unit(),  std::move(proof.explored.cycles),
               proof.is_complete(),     proof.explored.states, std::move(proof.assumptions)};
    timing_.result.why_incomplete.clear();
    for (CycleRange& range : timing_.cycles) range.worst = with_names(sandbox_, range.worst);
  }

  void take(const Climbed& climbed) {
    timing_.result.tally.add(climbed.tally);
    if (climbed.caught) {
      timing_.is_exact = false;
      const Catch caught{with_names(sandbox_, climbed.caught->steps), climbed.caught->broken};
      timing_.result.keep(minimise_or_go_shallow(sandbox_, caught.steps).value_or(unreproduced(caught)),
                          corpus_);
    }
    for (std::size_t operation = 0; operation < climbed.cycles.size(); ++operation) {
      const CycleRange& found = climbed.cycles[operation];
      CycleRange& range = timing_.cycles[operation];
      if (found.least < range.least || found.most > range.most) timing_.is_exact = false;
      range.least = std::min(range.least, found.least);
      if (found.most <= range.most) continue;
      range = {range.least, found.most, with_names(sandbox_, found.worst)};
      was_climbed_[operation] = !climbed.caught;
    }
  }

  // With a limit just below the worst, the trace is a failure like any other.
  void shorten(std::size_t operation, CycleRange& range) {
    CycleLimits::Limits lowered = no_limits_;
    lowered[operation] = range.most - 1;
    limits_.impose_limits(lowered);
    const std::optional<Catch> shrunk = shrink(sandbox_, range.worst, {.replays = kReplaysToShorten});
    limits_.impose_limits(no_limits_);
    if (!shrunk) return;

    Checker checker(sandbox_.subject);
    checker.start();
    for (std::uint32_t index = 0; index < shrunk->steps.size(); ++index)
      checker.run(shrunk->steps[index], index);
    if (checker.outcome().cycles >= range.most)
      range = {range.least, checker.outcome().cycles, shrunk->steps};
  }

  Sandbox& sandbox_;
  CycleLimits& limits_;
  const Corpus* corpus_;
  const CycleLimits::Limits no_limits_;
  std::vector<bool> was_climbed_;  // by operation: its worst trace wanders
  Timing timing_;
};

}  // namespace

Timing time_operations(Sandbox& sandbox, ExploreOptions exploring, const ClimbOptions& climbing,
                       const Corpus* corpus) {
  const SubjectSpec& subject = sandbox.spec();
  auto* limits = dynamic_cast<CycleLimits*>(&sandbox.subject);
  if (limits == nullptr) {
    throw InputError(subject.name,
                     "a native subject has no cycles to count, since they differ from one processor and one "
                     "run to the next; 'cycles' takes 6502, Z80 and Game Boy subjects");
  }
  if (!exploring.states && !exploring.depth) {
    exploring.states = subject.capacity <= kSmallPool      ? kStatesOfASmallPool
                       : subject.capacity <= kMiddlingPool ? kStatesOfAMiddlingPool
                                                           : kFewStates;
  }
  if (exploring.seconds) *exploring.seconds /= 2;
  return TimingSearch(sandbox, *limits, corpus).run(exploring, climbing);
}

}  // namespace listcheck::detail
