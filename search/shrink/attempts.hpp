#pragma once

#include <unordered_map>

#include "search/contain/replayer.hpp"

namespace listcheck::detail {

// The best trace so far, and the budget for trying to better it. Every shrink pass works through this.
class Attempts {
 public:
  enum class Result : std::uint8_t { better, held, skipped_last, other };

  // `failing` is what the trace to shrink did.
  Attempts(Replayer& replayer, const Description& subject, const Replayed& failing, bool keeps_operation);

  const Description& subject() const { return subject_; }
  // It ends at its failing step, and none of its steps is skipped.
  const Replayed& best() const { return best_; }
  std::size_t length() const { return best_.steps.size(); }
  Action action_at(std::size_t index) const {
    return subject_.operations[best_.steps[index].operation].action;
  }

  // Keeps the candidate if it fails in the same way, and is simpler.
  Result attempt(std::span<const Step> candidate);
  bool improves(std::span<const Step> candidate) { return attempt(candidate) == Result::better; }
  // Only to look at. Lasts until the next attempt.
  const Replayed& observe(std::span<const Step> steps);

  // The budget is counted in replays, so that a result does not depend on the machine. A long one counts as
  // several.
  std::uint64_t cost_of(std::size_t length) const;
  void allow(std::uint64_t replays) { left_ = replays; }
  std::uint64_t left() const { return left_; }
  bool is_spent() const;
  std::uint64_t improvements() const { return improvements_; }

 private:
  Replayed tidied(const Replayed& replayed) const;

  Replayer& replayer_;
  const Description& subject_;
  bool keeps_operation_;
  Replayed best_;
  std::unordered_map<std::size_t, Result> tried_;
  std::uint64_t left_ = 0;
  std::uint64_t improvements_ = 0;
};

}  // namespace listcheck::detail
