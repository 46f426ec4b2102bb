#include "search/cycles/climb.hpp"

#include "search/cycles/edits.hpp"
#include "search/generate/generator.hpp"
#include "search/prove/rewinder.hpp"
#include "support/clock.hpp"
#include "support/interrupt.hpp"

namespace listcheck::detail {
namespace {

// Work is counted in cycles, with these for what listcheck does around them.
constexpr std::uint64_t kWorkOfAStart = 50'000, kWorkOfAStep = 200, kWorkOfRestoringANode = 20;
constexpr std::uint64_t kWorkForEachNode = 16'000'000, kLeastWork = 200'000'000, kMostWork = 8'000'000'000;
// For steps that cost far more than their cycles, as when each is tried with interrupts.
constexpr double kLongestDefaultSeconds = 120;
// A climb ends after so many trials in a row gain nothing. The last, from the best of all, has more.
constexpr std::uint32_t kLeastPatience = 200, kPatienceForEachNode = 4, kLastPatienceFactor = 24;
constexpr std::uint32_t kLongestCase = 2048;
// Of the budget. The last climbs divide the rest.
constexpr double kShareOfCases = 0.5;

enum class Way : std::uint8_t { up, down };

// A call, and how it was reached.
struct TimedCall {
  Steps prefix;
  Step probe;
  std::uint32_t cycles = 0;
};

class Climb {
 public:
  Climb(Subject& subject, const ClimbOptions& options)
      : subject_(subject.spec()),
        options_(options),
        random_(options.seed),
        rewinder_(subject),
        generator_(rewinder_.checker()),
        editor_(rewinder_.checker(), random_),
        patience_(kLeastPatience + kPatienceForEachNode * subject_.capacity),
        budget_(std::clamp(kWorkForEachNode * subject_.capacity, kLeastWork, kMostWork)) {
    result_.cycles.resize(subject_.operations.size());
  }

  Climbed run() {
    for (std::uint64_t index = 0; index == 0 || has_time(); ++index) {
      for (auto& [way, call] : extremes_of(draw_plan(options_.seed, index)))
        ascend(std::move(call), way, way == Way::up ? patience_ : kLeastPatience);
    }
    for (const CycleRange& range : result_.cycles) {
      share_ += (1 - kShareOfCases) / static_cast<double>(result_.cycles.size());
      if (range.worst.empty()) continue;
      ascend({{range.worst.begin(), range.worst.end() - 1}, range.worst.back(), range.most}, Way::up,
             kLastPatienceFactor * patience_);
    }
    return std::move(result_);
  }

 private:
  bool has_time() const {
    if (result_.caught || is_interrupted()) return false;
    if (!options_.seconds && static_cast<double>(work_) >= share_ * static_cast<double>(budget_))
      return false;
    return now() - started_ < share_ * options_.seconds.value_or(kLongestDefaultSeconds);
  }

  bool start() {
    trace_.clear();
    work_ += kWorkOfAStart;
    if (const PropertySet broken = rewinder_.start(Extent::everything); !broken.empty())
      result_.caught = Catch{{}, broken};
    return !result_.caught;
  }

  // Gives its cycles, unless it was skipped or failed.
  std::optional<std::uint32_t> take(const Step& step) {
    if (result_.caught) return std::nullopt;
    const StepVerdict verdict = rewinder_.run(step);
    work_ += kWorkOfAStep;
    if (verdict.skip != Skip::none) return std::nullopt;
    trace_.push_back(step);
    ++result_.tally.by_operation[step.operation];
    result_.tally.peak_live = std::max(result_.tally.peak_live, live());
    if (const Reference& reference = rewinder_.checker().reference(); reference.holds_blocks()) {
      if (verdict.refused) ++result_.tally.refused_by_operation[step.operation];
      result_.tally.note_bytes(reference.live_bytes, rewinder_.checker().subject().handles().arena);
    }
    if (!verdict.broken.empty()) {
      result_.caught = Catch{trace_, verdict.broken};
      return std::nullopt;
    }
    const std::uint32_t cycles = rewinder_.checker().outcome().cycles;
    work_ += cycles;
    CycleRange& range = result_.cycles[step.operation];
    range.least = std::min(range.least, cycles);
    if (cycles > range.most) range = {range.least, cycles, trace_};
    return cycles;
  }

  std::uint32_t live() const { return rewinder_.checker().model().pool().live(); }

  // The slowest and the fastest call of each operation in one random case.
  std::vector<std::pair<Way, TimedCall>> extremes_of(const Plan& plan) {
    struct Mark {
      std::uint32_t cycles = 0;
      std::size_t length = 0;
    };
    std::vector<Mark> slowest(subject_.operations.size()), fastest(slowest);
    const std::uint32_t length = start() ? generator_.begin(plan) : 0;
    for (std::uint32_t left = std::min(length, kLongestCase + 6 * subject_.capacity); left > 0; --left) {
      Step step;
      generator_.next(step);
      const std::optional<std::uint32_t> cycles = take(loosened(step, rewinder_.checker()));
      if (!cycles) continue;
      Mark &high = slowest[step.operation], &low = fastest[step.operation];
      if (*cycles > high.cycles) high = {*cycles, trace_.size()};
      if (low.length == 0 || *cycles < low.cycles) low = {*cycles, trace_.size()};
      if (!has_time()) break;
    }
    std::vector<std::pair<Way, TimedCall>> calls;
    for (const Way way : {Way::up, Way::down}) {
      for (const Mark& mark : way == Way::up ? slowest : fastest) {
        if (mark.length == 0) continue;
        const Step* probe = &trace_[mark.length - 1];
        calls.push_back({way, {Steps(std::as_const(trace_).data(), probe), *probe, mark.cycles}});
      }
    }
    return calls;
  }

  void ascend(TimedCall best, Way way, std::uint32_t patience) {
    if (!has_time() || !start()) return;
    settle_after(best.prefix);
    for (std::uint32_t left = patience; left > 0 && has_time() && base_ < kLongestTrace / 2; --left) {
      if (try_change(best, way)) left = patience;
    }
    if (options_.on_progress) options_.on_progress(result_.tally);
  }

  void settle_after(const Steps& steps) {
    for (const Step& step : steps) take(step);
    if (!result_.caught) rewinder_.move_to(rewinder_.save());
    base_ = trace_.size();
  }

  // Says whether it gained.
  bool try_change(TimedCall& best, Way way) {
    const std::uint32_t live_before = live();
    for (std::uint32_t left = editor_.begin(best.probe); left > 0 && !result_.caught; --left)
      take(editor_.next_edit());
    const std::uint32_t live_at_probe = live();
    const Step probe = editor_.next_probe();
    const std::optional<std::uint32_t> cycles = take(probe);
    if (result_.caught) return false;

    // Nodes that make no difference are let go, which leaves room for those that do.
    const bool gains = cycles && (*cycles == best.cycles ? live_at_probe < live_before
                                                         : (*cycles > best.cycles) == (way == Way::up));
    const Steps edits = gains ? Steps(trace_.data() + base_, &trace_.back()) : Steps();
    rewinder_.go_back();
    work_ += kWorkOfRestoringANode * subject_.capacity;
    trace_.resize(base_);
    if (!gains) return false;
    if (*cycles != best.cycles) editor_.encourage();
    settle_after(edits);
    best.probe = probe;
    best.cycles = *cycles;
    return true;
  }

  const SubjectSpec& subject_;
  const ClimbOptions& options_;
  Random random_;
  Rewinder rewinder_;
  Generator generator_;
  Editor editor_;
  const std::uint32_t patience_;
  const std::uint64_t budget_;
  const double started_ = now();

  Steps trace_;           // from init to the present state
  std::size_t base_ = 0;  // how much of it leads to the state that trials start from
  std::uint64_t work_ = 0;
  double share_ = kShareOfCases;  // of the budget, that may be spent so far
  Climbed result_;
};

}  // namespace

Climbed climb(Subject& subject, const ClimbOptions& options) { return Climb(subject, options).run(); }

}  // namespace listcheck::detail
