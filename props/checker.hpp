#pragma once

#include <memory>

#include "props/bucket_probe.hpp"
#include "props/layout.hpp"

namespace listcheck::detail {

class InterruptCheck;
class NativeSubject;

struct StepVerdict {
  PropertySet broken;
  Skip skip = Skip::none;
  bool refused = false;  // the model says full, empty or not found, or the step was misuse
  Slot node = kNoSlot;   // the one that the step made, named, popped or found
};

// All that a checker carries from one step to the next.
struct CheckerState {
  explicit CheckerState(const SubjectSpec& subject) : model(subject) {}

  Model model;
  FreeOrder free;
};

// The checked step: applies an operation to the subject and to the model, and compares. Every search runs on
// it. After a step that broke something, only start() may follow.
class Checker {
 public:
  enum class Interrupts : std::uint8_t { tried, ignored };

  explicit Checker(Subject& subject, Reading reading = Reading::bulk,
                   Interrupts interrupts = Interrupts::tried);
  ~Checker();

  // Begins a trace, and gives what init broke.
  PropertySet start();
  // `index` is the step's place in its trace. One that was skipped may be used again.
  StepVerdict run(const Step& step, std::uint32_t index);
  // The same inline, from checked_step.hpp. `signature` is that of the step's operation, and `Kind` is
  // AnyLayout or a NodeLayout::Plain. That is for an ordinary step: no misuse, of an operation that is not
  // left out, and with any node that it names live in the slot `named`.
  template <class Kind>
  StepVerdict run_as(const Signature& signature, const Step& step, std::uint32_t index, Slot named = kNoSlot);
  // After the last of a trace's `steps`, if all held. Gives what one of them broke unseen.
  PropertySet end(std::uint32_t steps);
  // What run would make of the step, without calling the subject's operation.
  Request request_for(const Step& step, std::uint32_t index);
  // In place of run, for a step that keeps its place but is not run.
  void pass_over(std::uint32_t index) { names_.pass_over(index); }

  // After a reset, goes on from another state, which the subject must be put in. Steps can then only use the
  // names that its model has. return_to is quicker, for the same state as the last move_to.
  void move_to(const CheckerState& state);
  void return_to(const CheckerState& state);

  // Changes to Reading::none, which only an allocation may run under, or back. Gives the reading that it had.
  Reading read_by(Reading reading) { return layout_->read_by(reading); }

  Subject& subject() const { return subject_; }
  const Operation& operation(std::uint32_t index) const { return operations_[index]; }
  const Layout& layout() const { return *layout_; }
  const Reference& reference() const { return reference_; }
  const Model& model() const { return reference_.model; }

  // Of the last step that was applied.
  const Request& request() const { return last_.request; }
  const Call& call() const { return last_.call; }
  const Outcome& outcome() const { return last_.outcome; }
  const std::vector<Finding>& findings() const { return findings_.list(); }
  // Null unless the subject watches `interrupt`.
  const InterruptCheck* interrupts() const { return interrupts_.get(); }

  // Set while the subject is being read in bulk, so that a crash there is not taken for the subject's.
  void report_reading_to(RelaxedFlag* flag) { layout_->report_reading_to(flag); }
  // A key's bucket, for whoever is choosing a step. The key is on record meanwhile, since the hash may crash.
  std::uint32_t probe_bucket(Word key) const { return probe_->bucket_of(key, subject_); }
  void report_probes_to(BucketProbe* probe) { probe_ = probe; }

 private:
  void renew_handles();
  void take_over(const CheckerState& state, bool is_same_again);

  template <bool kIsOrdinary>
  Skip settle(const Signature& signature, const Step& step, std::uint32_t index, Slot named);
  void write_call(const Signature& signature, const Step& step);
  Skip ask_conditions(const Operation& operation);
  bool take_outcome();
  void check_assertions(const Call* call, bool refused);
  void note_state_for_interrupts();
  void check_interrupts(Slot answer);

  Subject& subject_;
  NativeSubject* native_;  // the same, if it is one
  const SubjectSpec& spec_;
  const Operation* operations_;

  Reference reference_;
  NodeNames names_;
  Transition transition_;
  Findings findings_;
  LastCall last_;
  std::unique_ptr<Layout> layout_;
  std::unique_ptr<InterruptCheck> interrupts_;

  std::optional<std::uint32_t> handles_version_;
  bool has_new_handles_ = false;  // of which the layout has not heard
  bool has_conditions_;           // some operation has a precondition or an effect
  bool has_assertions_ = spec_.watched.has(Property::assertion);
  BucketProbe unwatched_probe_{};
  BucketProbe* probe_ = &unwatched_probe_;
};

}  // namespace listcheck::detail
