#include "search/shrink/attempts.hpp"

#include "search/shrink/edits.hpp"
#include "support/interrupt.hpp"

namespace listcheck::detail {
namespace {

constexpr std::uint64_t kStepsPerReplay = 200;
// A native step reads the whole pool, and this many nodes cost as much as the rest of it.
constexpr std::uint64_t kNodesPerStep = 128;
constexpr std::uint64_t kReplaysPerHang = 300;
constexpr std::uint64_t kReplaysPerNewChild = 10;

}  // namespace

Attempts::Attempts(Replayer& replayer, const Description& subject, const Replayed& failing,
                   bool keeps_operation)
    : replayer_(replayer), subject_(subject), keeps_operation_(keeps_operation), best_(tidied(failing)) {}

std::uint64_t Attempts::cost_of(std::size_t length) const {
  const std::uint64_t per_step = subject_.native ? 1 + subject_.capacity / kNodesPerStep : 2;
  return 1 + (length * per_step + subject_.capacity / 16) / kStepsPerReplay;
}

bool Attempts::is_spent() const { return left_ == 0 || is_interrupted(); }

const Replayed& Attempts::observe(std::span<const Step> steps) {
  const Replayed& replayed = replayer_.run(steps);
  const std::uint64_t penalty = replayed.broken.has(Property::termination)    ? kReplaysPerHang
                                : subject_.native && !replayed.broken.empty() ? kReplaysPerNewChild
                                                                              : 0;
  left_ -= std::min(left_, cost_of(replayed.steps.size()) + penalty);
  return replayed;
}

Attempts::Result Attempts::attempt(std::span<const Step> candidate) {
  if (is_spent()) return Result::other;
  static_assert(std::has_unique_object_representations_v<Step>);
  // A collision costs one candidate, never a wrong result.
  const std::size_t digest = std::hash<std::string_view>{}(
      {reinterpret_cast<const char*>(candidate.data()), candidate.size_bytes()});
  const auto [known, is_new] = tried_.try_emplace(digest, Result::other);
  if (!is_new) {
    // Building and hashing a long candidate is not free either.
    left_ -= std::min(left_, cost_of(candidate.size()) / 16);
    return known->second;
  }

  const Replayed& replayed = observe(candidate);
  if (replayed.broken.empty()) {
    return known->second = !replayed.records.empty() && replayed.records.back().was_skipped()
                               ? Result::skipped_last
                               : Result::held;
  }
  if (replayed.broken.first() != best_.broken.first()) return Result::other;
  if (keeps_operation_ &&
      (replayed.steps.empty() || replayed.steps.back().operation != best_.steps.back().operation))
    return Result::other;
  Replayed tidy = tidied(replayed);
  if (!is_simpler(tidy.steps, best_.steps)) return Result::other;
  best_ = std::move(tidy);
  ++improvements_;
  return Result::better;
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
