#include "fuzz/campaign/worker.hpp"

#include <fmt/core.h>

#include <deque>

#include "fuzz/campaign/reported_trial.hpp"
#include "fuzz/engine/libfuzzer.hpp"
#include "fuzz/engine/native_coverage.hpp"
#include "fuzz/input.hpp"
#include "fuzz/shared.hpp"
#include "search/shrink/edits.hpp"
#include "support/clock.hpp"
#include "support/files.hpp"

namespace listcheck::detail {
namespace {

// A fifth of the steps go to random cases as in `check`, which are longer than any trace that is kept.
constexpr std::uint64_t kMutatedPerGenerated = 4;
// libFuzzer picks inputs whatever their length, which would leave short ones next to none of the steps. They
// get half.
constexpr std::size_t kShortBytes = 160;
// What a trace costs besides its steps, in steps.
constexpr std::uint64_t kTraceOverhead = 16;
constexpr std::uint64_t kStepsPerTrim = 12'000;
// A worker that has grown this much, as with a subject that leaks, makes way for a new one.
constexpr std::size_t kMostGrowth = 256 * kMebibyte;
constexpr std::uint8_t kNeverSeen = 0xFF;

// The parent sees to signals, time, memory and files.
std::vector<std::string> libfuzzer_arguments(std::uint64_t seed) {
  std::vector<std::string> arguments{"worker",          fmt::format("-seed={}", seed % 0x7FFFFFFF + 1),
                                     "-shrink=1",       "-verbosity=0",
                                     "-print_funcs=0",  "-timeout=0",
                                     "-rss_limit_mb=0", "-exact_artifact_path=/dev/null"};
  for (const char* signal : {"segv", "bus", "abrt", "ill", "fpe", "int", "term", "xfsz", "usr1", "usr2"})
    arguments.push_back(fmt::format("-handle_{}=0", signal));
  return arguments;
}

class Worker final : public FuzzTarget {
 public:
  Worker(const Turn& turn, RunLog& log, WorkerStatus& status, Channel& parent, Feedback& feedback)
      : FuzzTarget(turn.sandbox.spec(), feedback),
        turn_(turn),
        subject_(turn.sandbox.spec()),
        log_(log),
        status_(status),
        feedback_(feedback),
        trial_(turn, log, status, parent, feedback) {}

  [[noreturn]] void run() {
    // The first trace of a process has edges of its own, which no other should be kept for.
    trial_.holds(Steps{}, false);
    for (std::size_t index = 0; index < turn_.working.entries().size(); ++index) take_in(index);
    ends_at_ = now() + turn_.seconds;
    leave_if_done();
    drive(libfuzzer_arguments(turn_.seed));
    std::abort();
  }

  // What is worth keeping reaches libFuzzer as if it were a mutation, which spares both sides any files.
  std::string mutate(std::string_view input, std::string_view other, std::size_t limit,
                     std::uint32_t seed) override {
    while (!offers_.empty() && offers_.front().input.size() > limit) offers_.pop_front();
    is_offering_ = !offers_.empty();
    has_mutated_ = true;
    if (is_offering_) return offers_.front().input;
    if (input.size() > kShortBytes && long_steps_ > short_steps_ && !short_inputs_.empty()) {
      // The newer have come further.
      Random random(seed);
      input = short_inputs_[short_inputs_.size() - 1 - random.below(1 + random.below(short_inputs_.size()))];
    }
    return FuzzTarget::mutate(input, other, limit, seed);
  }

  void test(std::string_view input) override {
    if (is_offering_) {
      show(offers_.front().features);
      offers_.pop_front();
    } else if (has_mutated_) {
      while (generated_steps_ * kMutatedPerGenerated <= short_steps_ + long_steps_)
        generated_steps_ += try_case(draw_plan(turn_.seed, plans_++), false);
      (input.size() > kShortBytes ? long_steps_ : short_steps_) += try_case(steps_of(input, subject_), true);
    }
    forget_native_edges();
  }

 private:
  struct Offer {
    std::string input;
    std::vector<Feature> features;
  };

  void take_in(std::size_t index) {
    const CorpusEntry& entry = turn_.working.entries()[index];
    if (entry.state == CorpusEntry::State::useful) offer({entry.input, entry.features}, entry.size_class);
    if (entry.state != CorpusEntry::State::unmeasured) return;
    if (must_leave()) trial_.leave();
    status_.entry = index;
    if (trial_.holds(steps_of(entry.input, subject_), false)) {
      trial_.tell({.kind = WorkerMessage::Kind::measured, .entry = index, .features = features()});
      offer({entry.input, features()}, entry.size_class);
    }
    status_.entry = kNoEntry;
  }

  void offer(Offer offer, std::uint8_t size) {
    for (const Feature feature : offer.features) best_size_[feature] = std::min(best_size_[feature], size);
    if (offer.input.size() <= kShortBytes) short_inputs_.push_back(offer.input);
    offers_.push_back(std::move(offer));
  }

  // Features are numbered as they come, so that no two share one of libFuzzer's counters.
  void show(std::span<const Feature> features) {
    for (const Feature feature : features) {
      if (numbers_[feature] == 0) numbers_[feature] = ++last_number_;
      publish(numbers_[feature]);
    }
  }

  // Gives what it cost.
  template <class Case>
  std::uint64_t try_case(const Case& given, bool is_the_input) {
    leave_if_done();
    status_.cases = status_.cases + 1;
    const bool held = trial_.holds(given, turn_.detours.begin_trace());
    const std::size_t length = log_.length;
    if (!held) {
      // The way to a failure may be new, even if the failure is not.
      Steps before = applied_steps(log_, subject_);
      if (!before.empty()) before.pop_back();
      if (trial_.holds(before, false)) keep_if_new();
    } else if (!keep_if_new() && is_the_input) {
      show(feedback_.features());
    }
    return length + kTraceOverhead;
  }

  // Of the trace that has just held.
  bool keep_if_new() {
    if (log_.length > longest_input_steps(subject_) && !holds_when_cut()) return false;
    const std::uint8_t size = size_class(log_.length);
    std::vector<Feature> novel;
    for (const Feature feature : feedback_.features()) {
      if (size < best_size_[feature]) novel.push_back(feature);
    }
    if (novel.empty()) return false;
    // Whatever comes of it, so that a feature that comes and goes is not chased for ever.
    for (const Feature feature : novel) best_size_[feature] = size;
    const Steps steps = trimmed(applied_steps(log_, subject_), novel);
    if (!trial_.holds(steps, false)) return true;
    Offer found{encode_input(steps, subject_), features()};
    trial_.tell({.kind = WorkerMessage::Kind::discovered, .input = found.input, .features = found.features});
    offer(std::move(found), size_class(steps.size()));
    return true;
  }

  // Its start may be worth keeping, if the whole had something new.
  bool holds_when_cut() {
    bool is_new = false;
    for (const Feature feature : feedback_.features()) {
      if (best_size_[feature] != kNeverSeen) continue;
      best_size_[feature] = kNeverSeen - 1;
      is_new = true;
    }
    if (!is_new) return false;
    Steps steps = applied_steps(log_, subject_);
    steps.resize(std::min(steps.size(), longest_input_steps(subject_)));
    return trial_.holds(steps, false);
  }

  // Deletes ever shorter stretches, from the end, for as long as the features stay.
  Steps trimmed(Steps steps, std::span<const Feature> features) {
    std::uint64_t spent = 0;
    for (std::size_t stretch = (steps.size() + 1) / 2; stretch > 0; stretch /= 2) {
      for (std::size_t end = steps.size(); end >= stretch && spent < kStepsPerTrim && !must_leave();) {
        end -= stretch;
        const Steps shorter = without_run(steps, end, stretch, subject_);
        spent += shorter.size() + kTraceOverhead;
        const auto is_kept = [&](Feature feature) { return feedback_.has(feature); };
        if (!trial_.holds(shorter, true) || !std::all_of(features.begin(), features.end(), is_kept)) continue;
        steps = applied_steps(log_, subject_);
        end = std::min(end, steps.size());
      }
    }
    return steps;
  }

  std::vector<Feature> features() const { return {feedback_.features().begin(), feedback_.features().end()}; }

  bool must_leave() { return log_.must_stop || growth_.exceeds(kMostGrowth); }

  void leave_if_done() {
    if (must_leave() || status_.cases >= turn_.cases || now() >= ends_at_) trial_.leave();
  }

  const Turn& turn_;
  const SubjectSpec& subject_;
  RunLog& log_;
  WorkerStatus& status_;
  Feedback& feedback_;
  ReportedTrial trial_;

  std::vector<std::uint8_t> best_size_ = std::vector<std::uint8_t>(kFeatures, kNeverSeen);
  std::vector<std::uint32_t> numbers_ = std::vector<std::uint32_t>(kFeatures);
  std::uint32_t last_number_ = 0;
  std::deque<Offer> offers_;
  std::vector<std::string> short_inputs_;
  bool has_mutated_ = false;
  bool is_offering_ = false;

  std::uint64_t plans_ = 0, generated_steps_ = 0, short_steps_ = 0, long_steps_ = 0;
  double ends_at_ = 0;
  MemoryGrowth growth_;
};

}  // namespace

void work(const Turn& turn, RunLog& log, WorkerStatus& status, Channel& parent) {
  const Shared<Feedback> feedback;
  Worker(turn, log, status, parent, *feedback).run();
}

}  // namespace listcheck::detail
