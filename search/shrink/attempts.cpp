#include "search/shrink/attempts.hpp"

#include "search/shrink/edits.hpp"
#include "support/interrupt.hpp"

namespace listcheck::detail {
namespace {

constexpr std::uint64_t kStepsPerReplay = 200;
// A native step reads the whole pool, and this many nodes cost as much as the rest of it.
constexpr std::uint64_t kNodesPerStep = 128;
constexpr std::uint64_t kStepsHashedPerReplay = 2'000;
constexpr std::uint64_t kLeastToSkim = 256;  // nodes
constexpr std::uint64_t kReplaysPerHang = 300;
constexpr std::uint64_t kReplaysPerNewChild = 10;

}  // namespace

Attempts::Attempts(Replayer& replayer, const Description& subject, const Replayed& failing, Keeps keeps)
    : replayer_(replayer), subject_(subject), keeps_(keeps), best_(tidied(failing)) {}

std::uint64_t Attempts::cost_of(std::size_t length) const {
  const std::uint64_t per_step = subject_.native ? 1 + subject_.capacity / kNodesPerStep : 2;
  return 1 + (length * per_step + subject_.capacity / 16) / kStepsPerReplay;
}

bool Attempts::is_spent() const { return left_ == 0 || is_interrupted(); }

const Replayed& Attempts::observe(std::span<const Step> steps) {
  if (subject_.native && subject_.capacity >= kLeastToSkim && steps.size() >= kLeastToSkim / 4) {
    // Most candidates hold, and in a large pool reading it is nearly all of the cost.
    const Replayed& skimmed = replayer_.skim(steps);
    const auto is_read = [&](const Step& step) {
      return !allocates(subject_.operations[step.operation].action);
    };
    const auto reads = 2 * static_cast<std::size_t>(std::count_if(steps.begin(), steps.end(), is_read));
    left_ -= std::min(left_, cost_of(std::min(reads, steps.size())) + steps.size() / kStepsPerReplay);
    if (skimmed.broken.empty()) return skimmed;
  }
  const Replayed& replayed = replayer_.run(steps);
  const std::uint64_t penalty = replayed.broken.has(Property::termination)    ? kReplaysPerHang
                                : subject_.native && !replayed.broken.empty() ? kReplaysPerNewChild
                                                                              : 0;
  left_ -= std::min(left_, cost_of(replayed.steps.size()) + penalty);
  return replayed;
}

// A collision costs one candidate, never a wrong result.
std::size_t Attempts::digest_of(std::span<const Step> steps) {
  static_assert(std::has_unique_object_representations_v<Step>);
  // Building and hashing a long candidate is not free either.
  left_ -= std::min(left_, steps.size() / kStepsHashedPerReplay);
  return std::hash<std::string_view>{}({reinterpret_cast<const char*>(steps.data()), steps.size_bytes()});
}

bool Attempts::improves(std::span<const Step> candidate) {
  // What the best trace begins with is known to hold.
  if (candidate.size() < length() && std::equal(candidate.begin(), candidate.end(), best_.steps.begin()))
    return false;
  return !is_spent() && tried_.insert(digest_of(candidate)).second && accepts(observe(candidate));
}

bool Attempts::accepts(const Replayed& replayed) {
  if (replayed.broken.empty()) return false;
  if (keeps_ == Keeps::signature_and_operation &&
      (replayed.steps.empty() || replayed.steps.back().operation != best_.steps.back().operation))
    return false;
  Replayed tidy = tidied(replayed);
  const bool is_better = replayed.broken.first() == best_.broken.first()
                             ? is_simpler(tidy.steps, best_.steps)
                             : keeps_ == Keeps::nothing_if_shorter && tidy.steps.size() < length();
  // The passes need a failing step, and a fault of init shows in any trace.
  if (!is_better || tidy.steps.empty()) return false;
  best_ = std::move(tidy);
  ++improvements_;
  return true;
}

std::optional<Step> Attempts::last_step_of(std::span<const Step> steps) {
  if (facts(subject_.operations[steps.back().operation].action).effect == Effect::looks) return std::nullopt;
  const auto [known, is_new] = last_steps_.try_emplace(digest_of(steps));
  if (!is_new) return known->second;
  const Replayed& replayed = observe(steps);
  if (!replayed.broken.empty() || replayed.steps.size() != steps.size()) return std::nullopt;
  const StepRecord& record = replayed.records.back();
  if (!record.was_skipped() && !record.refused) known->second = replayed.steps.back();
  return known->second;
}

const std::vector<Slot>& Attempts::slots_taken_by(std::span<const Step> fill) {
  static const std::vector<Slot> kNone;
  if (is_spent()) return kNone;
  const auto [known, is_new] = fills_.try_emplace(digest_of(fill));
  if (!is_new) return known->second;
  const Replayed& replayed = observe(fill);
  for (const StepRecord& record : replayed.records) known->second.push_back(record.node);
  accepts(replayed);
  return known->second;
}

const KeysAround& Attempts::keys_around(Word anchor, std::size_t wanted) {
  const auto [known, is_new] = keys_.try_emplace({anchor, wanted});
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
