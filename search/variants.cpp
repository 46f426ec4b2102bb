#include "search/variants.hpp"

#include "search/contain/runner.hpp"
#include "search/generate/arguments.hpp"
#include "support/clock.hpp"
#include "support/interrupt.hpp"

namespace listcheck::detail {
namespace {

constexpr std::uint64_t kVariantSteps = 400'000;
// Starting a trace costs a step for this many of the subject's capacity.
constexpr std::uint32_t kSlotsPerVariantStep = 256;
constexpr std::uint32_t kVariantsPerPlan = 16;
constexpr std::uint32_t kLongestVariant = 32;

class Variants {
 public:
  Variants(Runner& runner, std::span<const Step> failing)
      : runner_(runner),
        subject_(runner.checker().subject().spec()),
        failing_(failing),
        picker_(runner.checker(), random_) {}

  void run(std::optional<double> deadline) {
    for (std::uint64_t index = 1, spent = 0; spent < kVariantSteps; ++index) {
      if (runner_.has_outgrown_process() || is_interrupted() || (deadline && now() >= *deadline)) break;
      choose_steps();
      for (std::uint32_t variant = 0; variant < kVariantsPerPlan; ++variant) {
        if (!runner_.start()) return;
        if (variant == 0) picker_.begin(plan_at(index));
        if (!run_variant()) return;
        runner_.finish();
        spent += kept_.size() + 1 + subject_.capacity / kSlotsPerVariantStep;
      }
      spent += failing_.size() / kVariantsPerPlan;
    }
    runner_.log().state = RunLog::State::finished;
  }

 private:
  // Creeping is for long cases.
  static Plan plan_at(std::uint64_t index) {
    Plan plan = draw_plan(0, index);
    plan.course = Plan::Course::wanders;
    return plan;
  }

  // The failing step is always the last.
  void choose_steps() {
    const auto before = static_cast<std::uint32_t>(failing_.size() - 1);
    const std::uint32_t most = std::min(before, kLongestVariant) - 1;
    std::uint32_t wanted = most - (most == before - 1 && random_.one_in(2) ? 0 : random_.below(most));
    kept_.clear();
    for (std::uint32_t index = 0; index < before; ++index) {
      if (random_.below(before - index) >= wanted) continue;
      kept_.push_back(index);
      --wanted;
    }
    kept_.push_back(before);
    new_arguments_ = random_.one_in(2) ? 8 : 2 + 2 * random_.below(2);
    new_operations_ = random_.below(3);
  }

  bool run_variant() {
    places_.clear();
    for (const std::uint32_t index : kept_) {
      const std::uint32_t place = runner_.length();
      Step step = failing_[index];
      const bool is_other = random_.below(8) < new_operations_;
      if (is_other) step.operation = random_.below(subject_.operations.size());
      if (is_other || random_.below(8) < new_arguments_ ||
          !renumber(step, subject_, [&](std::uint32_t maker) { return place_of(maker); }))
        picker_.fill(step, step.operation, random_.next());
      runner_.next_step() = step;
      if (!runner_.run_next()) return false;
      places_.push_back(is_other || runner_.length() == place ? kNullNode : place);
    }
    return true;
  }

  // Where a step of the failing trace is in this variant.
  std::uint32_t place_of(std::uint32_t index) const {
    const auto rank = static_cast<std::size_t>(std::find(kept_.begin(), kept_.end(), index) - kept_.begin());
    return rank < places_.size() ? places_[rank] : kNullNode;
  }

  Runner& runner_;
  const SubjectSpec& subject_;
  std::span<const Step> failing_;
  Random random_{1};
  ArgumentPicker picker_;
  std::vector<std::uint32_t> kept_;    // steps of the failing trace
  std::vector<std::uint32_t> places_;  // of those that have run
  std::uint32_t new_arguments_ = 0;    // steps in 8
  std::uint32_t new_operations_ = 0;
};

}  // namespace

std::optional<Catch> find_shorter_variant(Sandbox& sandbox, std::span<const Step> failing,
                                          std::optional<double> deadline) {
  // A process for each would take too long.
  if (failing.size() < 2 || sandbox.forks_per_trace) return std::nullopt;
  const SharedRunLog log = make_run_log();
  Child child(*log, sandbox.short_hang_seconds(), Child::Output::discarded, [&](Channel&) {
    Runner runner(sandbox.subject, sandbox.reading, *log);
    Variants(runner, failing).run(deadline);
  });
  const PropertySet broken = sandbox.verdict(*log, child.finish());
  if (broken.empty()) return std::nullopt;
  return Catch{log->trace(sandbox.spec()), broken};
}

}  // namespace listcheck::detail
