#pragma once

#include <memory>
#include <utility>

#include "models/step.hpp"
#include "props/bucket_probe.hpp"
#include "props/expectation.hpp"
#include "props/skip.hpp"
#include "props/walk.hpp"
#include "support/relaxed.hpp"

namespace listcheck::detail {

class InterruptCheck;

struct StepVerdict {
  PropertySet broken;
  Skip skip = Skip::none;
  bool refused = false;  // the model says full, empty or not found, or the step was misuse
  Slot node = kNoSlot;   // the one that the step made, named, popped or found
};

// A map's order, which the generator looks at, is only settled when its step is compared.
constexpr bool may_be_lean(Action action) { return facts(action).model != ModelKind::map; }

// A node, and the list that it is in.
struct ListedNode {
  Slot slot = kNoSlot;
  std::uint32_t list = 0;
};

enum class Reading : std::uint8_t {
  bulk,     // everything, free nodes included
  careful,  // only the cells that are compared
  walk,     // by the definition alone, with no fast path
  none,     // see Checker::read_by
};

// All that a checker carries from one step to the next.
struct Standing {
  explicit Standing(const Description& subject) : model(subject), makers(subject.capacity, kNullNode) {}

  Model model;
  FreeOrder free;
  std::vector<std::uint32_t> makers;  // by slot: its own number if a trace can name it, or else kNullNode
};

// The checked step: applies an operation to the subject and to the model, and compares. Every search runs on
// it. After a step that broke something, only start() may follow.
class Checker final : private Census {
 public:
  explicit Checker(Subject& subject, Reading reading = Reading::bulk);
  ~Checker();

  // Begins a trace, and gives what init broke.
  PropertySet start();
  // `index` is the step's place in its trace. One that was skipped may be used again.
  StepVerdict run(const Step& step, std::uint32_t index) {
    return steppers_[step.operation](*this, step, index);
  }
  // In place of run, for a step that keeps its place but is not run.
  void pass_over(std::uint32_t index);
  // As run, for a caller that knows the action and includes checker_step.hpp. The step's node, if it names
  // one, is `member`, which is live, and its list is kOwnList. Not for a subject with interrupts.
  // A lean step is left half done, and catch_up must give its verdict before anything else calls the subject.
  // After a whole step or a start that held, catch_up finds nothing.
  template <Action A, bool kLean>
  StepVerdict run_on(ListedNode member, const Step& step, std::uint32_t index);
  PropertySet catch_up();
  // Whether the subject is bytewise, and needs none of the rarer parts of a step.
  bool is_lean() const { return is_lean_; }

  // After start, goes on from another state, which the subject must be put in. Steps then count from the
  // capacity. return_to is quicker, for the same standing as the last move_to.
  void move_to(const Standing& standing);
  void return_to(const Standing& standing);

  // Changes to Reading::none, which only an allocation may run under, or back. Gives the reading that it had.
  Reading read_by(Reading reading) { return std::exchange(reading_, reading); }

  Subject& subject() const { return subject_; }
  const Operation& operation(std::uint32_t index) const { return operations_[index]; }
  const Reference& reference() const { return reference_; }
  const Model& model() const { return reference_.model; }
  // The step that last allocated a slot, or kNullNode.
  std::uint32_t maker_of(Slot slot) const { return makers_[slot]; }

  // Of the last step that was applied.
  const Call& call() const { return call_; }
  const Outcome& outcome() const { return outcome_; }
  const std::vector<Finding>& findings() const { return findings_.list(); }
  // Null unless the subject watches `interrupt`.
  const InterruptCheck* interrupts() const { return interrupts_.get(); }

  // Set while the subject is being read in bulk, so that a crash there is not taken for the subject's.
  void report_reading_to(RelaxedFlag* flag) { is_reading_ = flag; }
  // A key's bucket, for whoever is choosing a step. The key is on record meanwhile, since the hash may crash.
  std::uint32_t probe_bucket(Word key) const { return probe_->bucket_of(key, subject_); }
  void report_probes_to(BucketProbe* probe) { probe_ = probe; }

 private:
  // What a step's name means.
  struct Name {
    std::uint32_t maker = kNullNode;
    Slot slot = kNoSlot;
  };

  std::uint32_t live() const override { return model().pool().live(); }
  std::uint32_t length(std::uint32_t list) const override { return model().length(list); }
  bool is_live(Slot slot) const override { return model().pool().is_live(slot); }

  bool needs_no_extras() const;
  void learn_start();
  void adopt(const Standing& standing);

  using Stepper = StepVerdict (*)(Checker&, const Step&, std::uint32_t index);
  static Stepper stepper_for(Action action, bool is_lean);
  static StepVerdict step_with_interrupts(Checker& checker, const Step& step, std::uint32_t index);
  template <Action A, bool kLean>
  StepVerdict run_as(const Step& step, std::uint32_t index);
  void begin_step(std::uint32_t index);
  void make_room_for_names(std::uint32_t count);
  template <Action A>
  Request request_for(const Step& step, ListedNode member);
  template <Action A, bool kLean, bool kComparesNow>
  StepVerdict carry_out(const Step& step, std::uint32_t index, Request request, Word handle, bool is_misuse);

  Skip prepare_allocation(Slot supplied);
  bool take_outcome();

  template <Action A, bool kLean>
  Answer follow_allocation(const Operation& operation, Request request, std::uint32_t index, auto& deriver);
  void report_reuse(Slot taken, Slot due);
  Answer follow_duplicate(const Operation& operation);
  Answer follow_refusal(const Operation& operation);
  Slot doubtful_new_node(const Operation& operation, Slot at);
  void check_answer(const Operation& operation, Answer answer);
  void check_map_extras(Answer answer);
  template <bool kBytewise = false>
  [[gnu::always_inline]] bool is_met() {
    if (reading_ >= Reading::walk) [[unlikely]]
      return reading_ == Reading::none;
    return is_met_now<kBytewise>();
  }
  template <bool kBytewise>
  [[gnu::always_inline]] bool is_met_now() {
    *is_reading_ = true;
    const bool met = expectation_.is_met<kBytewise>();
    *is_reading_ = false;
    return met;
  }
  void check_slowly();
  void check_assertions(const Call* call, bool refused);

  Subject& subject_;
  const Description& description_;
  const Operation* operations_;
  Reading reading_;
  // What each step asks of the description.
  bool is_allocation_unusual_;  // the caller supplies nodes, or the subject makes them
  bool stops_at_capacity_;
  bool checks_reuse_;
  bool adopts_values_;
  bool has_assertions_;

  Reference reference_;
  Findings findings_;
  Expectation expectation_;
  Walk walk_;
  bool is_lean_;

  std::array<Performer, kActionCount> performers_{};
  std::vector<Stepper> steppers_;  // by operation
  std::vector<Name> names_;
  std::uint32_t name_count_ = 0;
  std::vector<std::uint32_t> makers_;
  std::optional<std::uint32_t> handles_version_;
  bool knows_start_ = false;
  RelaxedFlag unwatched_{};
  RelaxedFlag* is_reading_ = &unwatched_;
  BucketProbe unwatched_probe_{};
  BucketProbe* probe_ = &unwatched_probe_;

  Call call_;
  Outcome outcome_;
  Slot present_ = kNoSlot;  // the node that already had the key of the last insert
  bool is_lost_ = false;    // the model cannot follow what the subject did

  // Only for a subject that watches `interrupt`.
  std::unique_ptr<InterruptCheck> interrupts_;
  std::vector<Stepper> undisturbed_steppers_;
};

}  // namespace listcheck::detail
