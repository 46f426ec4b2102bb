#include "search/shrink/attempts.hpp"

#include "search/contain/runner.hpp"
#include "search/shrink/edits.hpp"

// Only there under a sanitizer.
extern "C" [[gnu::weak]] void __sanitizer_purge_allocator();

namespace listcheck::detail {
namespace {

constexpr std::uint64_t kStepsPerReplay = 200;
// A native step reads the whole pool, and this many nodes cost as much as the rest of it.
constexpr std::uint64_t kNodesPerStep = 128;
constexpr std::uint64_t kStepsHashedPerReplay = 2'000;
constexpr std::uint64_t kLeastToSkim = 256;  // nodes
constexpr std::uint64_t kReplaysPerHang = 300;
constexpr std::uint64_t kReplaysPerNewChild = 10;
constexpr std::uint64_t kSkimsPerBisection = 20;
constexpr std::size_t kMostDigestsKept = 1 << 17;
constexpr std::size_t kMostFillsKept = 32;
constexpr std::size_t kStepsPerPurge = 20'000;

// A model without nodes has no fast path.
std::uint64_t native_step_cost(const SubjectSpec& subject) { return subject.has_nodes() ? 1 : 3; }

// Forgetting costs a replay, never a wrong result.
auto& with_room(auto& memo, std::size_t most) {
  if (memo.size() >= most) memo.clear();
  return memo;
}

}  // namespace

Attempts::Attempts(Replayer& replayer, const SubjectSpec& subject, const Replayed& failing, Keeps keeps)
    : replayer_(replayer), subject_(subject), keeps_(keeps), best_(tidied(failing)) {}

std::uint64_t Attempts::cost_of(std::size_t length) const {
  const std::uint64_t per_step =
      subject_.native ? native_step_cost(subject_) + subject_.capacity / kNodesPerStep : 2;
  return 1 + (length * per_step + subject_.capacity / 16) / kStepsPerReplay;
}

// Most candidates hold, and in a large pool reading it is nearly all of the cost.
bool Attempts::skims(std::size_t length) const {
  return subject_.native && subject_.capacity >= kLeastToSkim && length >= kLeastToSkim / 4;
}

std::uint64_t Attempts::cost_of_trying(std::span<const Step> steps) const {
  if (!skims(steps.size())) return cost_of(steps.size());
  const auto is_read = [&](const Step& step) { return !subject_.operations[step.operation].allocates(); };
  const auto reads = 2 * static_cast<std::size_t>(std::count_if(steps.begin(), steps.end(), is_read));
  return cost_of(std::min(reads, steps.size())) + steps.size() * native_step_cost(subject_) / kStepsPerReplay;
}

// With fewer steps before it, a position may be past the end.
std::span<const Step> Attempts::with_loose_positions(std::span<const Step> steps) {
  if (subject_.model != ModelKind::sequence) return steps;
  loosened_.assign(steps.begin(), steps.end());
  for (Step& step : loosened_) {
    for (const Parameter& parameter : subject_.operations[step.operation].plain) {
      if (parameter.kind == ParameterKind::position) step[parameter] = position_near(step[parameter]);
    }
  }
  return loosened_;
}

const Replayed& Attempts::observe(std::span<const Step> candidate) {
  const std::span<const Step> steps = with_loose_positions(candidate);
  if (!skims(steps.size())) return replay(steps);
  const Replayed& skimmed = skim(steps);
  if (skimmed.broken.empty()) return skimmed;
  // Damage that a later allocation mends escapes a skim, so strict shrinking never rests on one.
  if (skimmed.steps.empty() || replayer_.sandbox().forks_per_trace) return replay(steps);
  // Any step but an allocation has a reading just before it, so the fault is its own.
  if (!subject_.operations[skimmed.steps.back().operation].allocates()) return skimmed;
  const std::span<const Step> failing = steps.first(std::min(skimmed.steps.size(), steps.size()));
  const bool is_costly =
      cost_of(failing.size()) > kSkimsPerBisection * (cost_of_trying(failing) + kReplaysPerNewChild);
  return is_costly ? skim_to_first_failure(failing) : replay(steps);
}

const Replayed& Attempts::replay(std::span<const Step> steps) {
  const Replayed& replayed = replayer_.run(steps);
  return paid_for(replayed, cost_of(replayed.steps.size()));
}

const Replayed& Attempts::skim(std::span<const Step> steps) {
  return paid_for(replayer_.skim(steps), cost_of_trying(steps));
}

// By bisection, since a skim reads after its last step. That step is the likeliest, so it is tried first.
const Replayed& Attempts::skim_to_first_failure(std::span<const Step> failing) {
  std::size_t holds = 0, fails = failing.size();
  for (std::size_t length = fails - 1; length > holds; length = holds + (fails - holds) / 2)
    (skim(failing.first(length)).broken.empty() ? holds : fails) = length;
  return skim(failing.first(fails));
}

const Replayed& Attempts::paid_for(const Replayed& replayed, std::uint64_t cost) {
  if (replayed.broken.has(Property::termination)) {
    cost += kReplaysPerHang;
  } else if (subject_.native && !replayed.broken.empty()) {
    cost += kReplaysPerNewChild;
  }
  left_ -= std::min(left_, cost);
  if (on_progress_) on_progress_(length(), ++tries_);
  return replayed;
}

// A collision costs one candidate, never a wrong result.
std::size_t Attempts::digest_of(std::span<const Step> steps) {
  static_assert(std::has_unique_object_representations_v<Step>);
  // Building and hashing a long candidate is not free either.
  left_ -= std::min(left_, steps.size() / kStepsHashedPerReplay);
  // ASan holds on to freed candidates by the hundreds of megabytes, which also slows every fork.
  steps_since_purge_ += steps.size() + 16;
  if (steps_since_purge_ >= kStepsPerPurge && __sanitizer_purge_allocator != nullptr) {
    steps_since_purge_ = 0;
    __sanitizer_purge_allocator();
  }
  return std::hash<std::string_view>{}({reinterpret_cast<const char*>(steps.data()), steps.size_bytes()});
}

bool Attempts::improves(std::span<const Step> candidate) {
  // What the best trace begins with is known to hold, unless it can fail by ending.
  if (!subject_.has_destructor && candidate.size() < length() &&
      std::equal(candidate.begin(), candidate.end(), best_.steps.begin()))
    return false;
  return !is_spent() && with_room(tried_, kMostDigestsKept).insert(digest_of(candidate)).second &&
         accepts(observe(candidate));
}

bool Attempts::accepts(const Replayed& replayed) {
  if (replayed.broken.empty()) return false;
  if (keeps_ == Keeps::signature_and_operation &&
      (replayed.steps.empty() || replayed.steps.back().operation != best_.steps.back().operation))
    return false;
  Replayed tidy = tidied(replayed);
  const bool is_better = replayed.broken.first() == best_.broken.first()
                             ? is_simpler(tidy.steps, best_.steps, subject_)
                             : keeps_ == Keeps::nothing_if_shorter && tidy.steps.size() < length();
  // The passes need a failing step, and a fault of init shows in any trace.
  if (!is_better || tidy.steps.empty()) return false;
  best_ = std::move(tidy);
  ++improvements_;
  return true;
}

std::optional<Step> Attempts::last_step_of(std::span<const Step> steps) {
  if (subject_.operations[steps.back().operation].growth == Growth::looks) return std::nullopt;
  const auto [known, is_new] = with_room(last_steps_, kMostDigestsKept).try_emplace(digest_of(steps));
  if (!is_new) return known->second;
  const Replayed& replayed = observe(steps);
  if (!replayed.broken.empty() || replayed.steps.size() != steps.size()) return std::nullopt;
  const StepRecord& record = replayed.records.back();
  if (!record.was_skipped() && !record.refused) known->second = replayed.steps.back();
  return known->second;
}

std::optional<std::size_t> Attempts::course_of(std::span<const Step> steps) {
  const Replayed& replayed = observe(steps);
  accepts(replayed);
  const auto was_skipped = [](const StepRecord& record) { return record.was_skipped(); };
  if (!replayed.broken.empty() || std::any_of(replayed.records.begin(), replayed.records.end(), was_skipped))
    return std::nullopt;
  return digest_of(replayed.steps);
}

std::size_t Attempts::refusals_in(std::span<const Step> steps) {
  const Replayed& replayed = observe(steps);
  accepts(replayed);
  return static_cast<std::size_t>(std::count_if(replayed.records.begin(), replayed.records.end(),
                                                [](const StepRecord& record) { return record.refused; }));
}

const std::vector<Slot>& Attempts::slots_taken_by(std::span<const Step> fill) {
  static const std::vector<Slot> kNone;
  if (is_spent()) return kNone;
  const auto [known, is_new] = with_room(fills_, kMostFillsKept).try_emplace(digest_of(fill));
  if (!is_new) return known->second;
  const Replayed& replayed = observe(fill);
  for (const StepRecord& record : replayed.records) known->second.push_back(record.node);
  accepts(replayed);
  return known->second;
}

const KeysAround& Attempts::keys_around(Word anchor, std::size_t wanted) {
  const auto [known, is_new] = with_room(keys_, kMostFillsKept).try_emplace({anchor, wanted});
  if (is_new) known->second = detail::keys_around(replayer_.sandbox(), anchor, wanted);
  return known->second;
}

Replayed Attempts::tidied(const Replayed& replayed) const {
  std::vector<bool> skipped;
  Replayed tidy{.broken = replayed.broken, .suspect = replayed.suspect};
  for (const StepRecord& record : replayed.records) {
    skipped.push_back(record.was_skipped());
    if (!record.was_skipped()) tidy.records.push_back(record);
  }
  tidy.steps = without(replayed.steps, std::move(skipped), subject_);
  // They differ only if the subject scribbled on the records.
  tidy.records.resize(tidy.steps.size());
  return tidy;
}

}  // namespace listcheck::detail
