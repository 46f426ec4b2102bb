#pragma once

#include "props/capabilities/snapshots.hpp"
#include "search/contain/runner.hpp"

namespace listcheck::detail {

// A state as bytes. The subject's memory and the model come first, and are what is counted. The rest is what
// only the checker remembers: which free nodes a trace can name, and which end of the free list gives nodes.
struct StateBytes {
  std::span<const std::uint8_t> all;
  std::uint32_t counted = 0;

  std::span<const std::uint8_t> counted_part() const { return all.first(counted); }
};

inline bool are_same(std::span<const std::uint8_t> left, std::span<const std::uint8_t> right) {
  return left.size() == right.size() && std::memcmp(left.data(), right.data(), left.size()) == 0;
}

// The checked step, with a way back to any state that it has been in. Steps name nodes by node_in_slot.
class Rewinder {
 public:
  explicit Rewinder(Subject& subject);

  // Gives what init broke. Throws InputError if the state cannot be captured, as `save` may.
  PropertySet start(Extent extent);
  // Back to just after init, by the subject's own reset.
  PropertySet restart();
  StepVerdict run(Step step);

  // The result lasts until the next call.
  StateBytes save();
  void check_surroundings() const { snapshots_->check_surroundings(); }
  void move_to(StateBytes state);
  // Back to the state of the last move_to.
  void go_back();
  // The same, when the steps since then are known to have left that state as it was.
  void go_back_unchanged();

  const Checker& checker() const { return checker_; }
  // As of the last move_to.
  const Model& origin() const { return origin_.model; }

 private:
  std::uint8_t* save_model(std::uint8_t* out);
  std::uint8_t* save_values(std::uint8_t* out);
  void load_model(const std::uint8_t*& in);
  std::uint8_t* save_history(std::uint8_t* out) const;
  void load_history(const std::uint8_t* in);

  const SubjectSpec& spec_;
  Checker checker_;
  std::unique_ptr<Snapshots> snapshots_;
  CheckerState origin_;
  std::vector<std::uint8_t> saved_;
  std::size_t most_bytes_ = 0;  // of a state, but for what effects keep
  std::vector<Slot> sorted_;
  std::uint32_t next_index_ = 0;
  bool names_free_nodes_;
  bool has_pool_values_;
  bool saves_keys_;   // or blocks' addresses
  bool hides_order_;  // of a bucket, so that the model's is an accident
};

}  // namespace listcheck::detail
