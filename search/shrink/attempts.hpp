#pragma once

#include <functional>
#include <map>
#include <unordered_map>
#include <unordered_set>

#include "search/contain/replayer.hpp"
#include "search/shrink/keys.hpp"
#include "search/shrink/shrink.hpp"

namespace listcheck::detail {

// What a candidate's failure must have in common with the best one's.
enum class Keeps : std::uint8_t { nothing_if_shorter, signature, signature_and_operation };

// The best trace so far, and the budget for trying to better it. Every shrink pass works through this.
class Attempts {
 public:
  // `failing` is what the trace to shrink did.
  Attempts(Replayer& replayer, const SubjectSpec& subject, const Replayed& failing, Keeps keeps);

  const SubjectSpec& subject() const { return subject_; }
  // It ends at its failing step, and none of its steps is skipped.
  const Replayed& best() const { return best_; }
  std::size_t length() const { return best_.steps.size(); }
  const Operation& operation_at(std::size_t index) const {
    return subject_.operations[best_.steps[index].operation];
  }
  // The slot of a node that the best trace names, or kNoSlot if that is not on record.
  Slot slot_of(Word name) const {
    return is_adopted(name) ? static_cast<Slot>(name) : name < length() ? best_.records[name].node : kNoSlot;
  }

  // Keeps the candidate if it fails in the same way, and is simpler.
  bool improves(std::span<const Step> candidate);
  // With an ordinary name for its node. Nothing if the steps fail, or the last is skipped, refused or only
  // looks.
  std::optional<Step> last_step_of(std::span<const Step> steps);
  // A digest of what the steps come to with ordinary names. Nothing if one is skipped, or if they fail, which
  // makes them a candidate.
  std::optional<std::size_t> course_of(std::span<const Step> steps);
  // How many of the steps are refused. If they fail, they are a candidate.
  std::size_t refusals_in(std::span<const Step> steps);
  // As far as the allocations hold. If they fail, they are a candidate.
  const std::vector<Slot>& slots_taken_by(std::span<const Step> fill);
  const KeysAround& keys_around(Word anchor, std::size_t wanted);

  // The budget is counted in replays, so that a result does not depend on the machine. A long one counts as
  // several.
  std::uint64_t cost_of(std::size_t length) const;
  std::uint64_t cost_of_trying(std::span<const Step> steps) const;
  // Whether a trace of this length is run without reading the subject between allocations.
  bool skims(std::size_t length) const;
  void stop_when(std::function<bool()> must_stop) { must_stop_ = std::move(must_stop); }
  void report_to(ShrinkProgress on_progress) { on_progress_ = std::move(on_progress); }
  void allow(std::uint64_t replays) { left_ = replays; }
  std::uint64_t left() const { return left_; }
  bool is_spent() const { return left_ == 0 || must_stop_(); }
  std::uint64_t improvements() const { return improvements_; }

 private:
  // Each result lasts until the next.
  const Replayed& observe(std::span<const Step> candidate);
  std::span<const Step> with_loose_positions(std::span<const Step> steps);
  const Replayed& replay(std::span<const Step> steps);
  const Replayed& skim(std::span<const Step> steps);
  const Replayed& skim_to_first_failure(std::span<const Step> failing);
  const Replayed& paid_for(const Replayed& replayed, std::uint64_t cost);
  bool accepts(const Replayed& replayed);
  std::size_t digest_of(std::span<const Step> steps);
  Replayed tidied(const Replayed& replayed) const;

  Replayer& replayer_;
  const SubjectSpec& subject_;
  Keeps keeps_;
  Replayed best_;
  std::function<bool()> must_stop_ = [] { return false; };
  ShrinkProgress on_progress_;
  // These three are by digest. All four start afresh when they are full.
  std::unordered_set<std::size_t> tried_;
  std::unordered_map<std::size_t, std::optional<Step>> last_steps_;
  std::unordered_map<std::size_t, std::vector<Slot>> fills_;
  std::map<std::pair<Word, std::size_t>, KeysAround> keys_;
  Steps loosened_;
  std::size_t steps_since_purge_ = 0;
  std::uint64_t tries_ = 0;
  std::uint64_t left_ = 0;
  std::uint64_t improvements_ = 0;
};

}  // namespace listcheck::detail
