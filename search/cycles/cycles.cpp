#include "search/cycles/cycles.hpp"

#include "props/capabilities/cycle_limits.hpp"
#include "search/explain/rehearse.hpp"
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

class Stopwatch {
 public:
  Stopwatch(Sandbox& sandbox, CycleLimits& counter, const Corpus* corpus)
      : sandbox_(sandbox),
        counter_(counter),
        corpus_(corpus),
        no_limits_(sandbox.description().operations.size()),
        limits_(counter.exchange_limits(no_limits_)) {}
  Stopwatch(const Stopwatch&) = delete;
  Stopwatch& operator=(const Stopwatch&) = delete;
  ~Stopwatch() { counter_.exchange_limits(limits_); }

  Timing run(const ExploreOptions& exploring, ClimbOptions climbing) {
    const double started = now();
    take(prove(sandbox_, exploring, corpus_));
    if (climbing.seconds) *climbing.seconds -= now() - started;
    Result& result = timing_.result;
    if (result.failures.empty()) take(climb(sandbox_.subject, climbing));
    if (result.failures.empty()) hold_to_limits();
    if (result.failures.empty()) result.note_gaps(sandbox_.description());
    result.seconds = now() - started;
    return std::move(timing_);
  }

 private:
  void take(Proof proof) {
    timing_ = {std::move(proof.result), counter_.cycle_unit(), std::move(proof.explored.cycles),
               proof.is_complete(),     proof.explored.states, proof.explored.alphabet};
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
      if (!climbed.caught && !is_interrupted()) shorten(operation, range);
    }
  }

  // With a limit just below the worst, the trace is a failure like any other.
  void shorten(std::size_t operation, CycleRange& range) {
    CycleLimits::Limits limits = no_limits_;
    limits[operation] = range.most - 1;
    counter_.exchange_limits(limits);
    const std::optional<Catch> shrunk = shrink(sandbox_, range.worst, {.replays = kReplaysToShorten});
    counter_.exchange_limits(no_limits_);
    if (!shrunk) return;

    Checker checker(sandbox_.subject);
    checker.start();
    for (std::uint32_t index = 0; index < shrunk->steps.size(); ++index)
      checker.run(shrunk->steps[index], index);
    if (checker.outcome().cycles >= range.most)
      range = {range.least, checker.outcome().cycles, shrunk->steps};
  }

  void hold_to_limits() {
    counter_.exchange_limits(limits_);
    std::vector<Failure>& failures = timing_.result.failures;
    for (std::size_t operation = 0; operation < limits_.size(); ++operation) {
      const CycleRange& range = timing_.cycles[operation];
      if (!limits_[operation] || range.most <= *limits_[operation]) continue;
      std::optional<Failure> failure = rehearse(sandbox_, range.worst).failure;
      const auto is_same = [&](const Failure& other) { return other.steps == failure->steps; };
      if (failure && std::none_of(failures.begin(), failures.end(), is_same))
        timing_.result.keep(std::move(*failure), corpus_);
    }
  }

  Sandbox& sandbox_;
  CycleLimits& counter_;
  const Corpus* corpus_;
  const CycleLimits::Limits no_limits_;
  const CycleLimits::Limits limits_;
  Timing timing_;
};

}  // namespace

Timing time_operations(Sandbox& sandbox, ExploreOptions exploring, ClimbOptions climbing,
                       const Corpus* corpus) {
  const Description& subject = sandbox.description();
  auto* counter = dynamic_cast<CycleLimits*>(&sandbox.subject);
  if (counter == nullptr) {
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
  return Stopwatch(sandbox, *counter, corpus).run(exploring, std::move(climbing));
}

}  // namespace listcheck::detail
