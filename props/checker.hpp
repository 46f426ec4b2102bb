#pragma once

#include <memory>
#include <utility>

#include "props/bucket_probe.hpp"
#include "props/expectation.hpp"
#include "props/subject_chooser.hpp"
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

enum class Reading : std::uint8_t {
  bulk,     // everything, free nodes included
  careful,  // only the cells that are compared
  walk,     // by the definition alone, with no fast path
  none,     // see Checker::read_by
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
  explicit Checker(Subject& subject, Reading reading = Reading::bulk);
  ~Checker();

  // Begins a trace, and gives what init broke.
  PropertySet start();
  // `index` is the step's place in its trace. One that was skipped may be used again.
  StepVerdict run(const Step& step, std::uint32_t index);
  // What run would make of the step, without calling the subject's operation.
  Request request_for(const Step& step, std::uint32_t index);
  // In place of run, for a step that keeps its place but is not run.
  void pass_over(std::uint32_t index) { names_.pass_over(index); }

  // After start, goes on from another state, which the subject must be put in. Steps can then only use the
  // names that its model has. return_to is quicker, for the same state as the last move_to.
  void move_to(const CheckerState& state);
  void return_to(const CheckerState& state);

  // Changes to Reading::none, which only an allocation may run under, or back. Gives the reading that it had.
  Reading read_by(Reading reading) { return std::exchange(reading_, reading); }

  Subject& subject() const { return subject_; }
  const Operation& operation(std::uint32_t index) const { return operations_[index]; }
  const Reference& reference() const { return reference_; }
  const Model& model() const { return reference_.model; }

  // Of the last step that was applied.
  const Request& request() const { return request_; }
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
  void learn_start();
  void take_over(const CheckerState& state);

  Skip settle(const Step& step, std::uint32_t index, const Operation& operation);
  Skip prepare(const Step& step, std::uint32_t index, const Operation& operation);
  bool take_outcome();
  void check_answer(const Operation& operation, Answer answer);
  void check_refusal_at_capacity(const Operation& operation);
  void check_destructions(const Operation& operation, Answer answer);
  bool is_met();
  void check_by_walking(const Operation& operation);
  void check_payloads();
  void check_assertions(const Call* call, bool refused);
  void check_interrupts(Slot answer);
  bool was_insertion_at_capacity(const Operation& operation) const;

  Subject& subject_;
  const SubjectSpec& spec_;
  const Operation* operations_;
  Reading reading_;

  Reference reference_;
  NodeNames names_;
  Transition transition_;
  Findings findings_;
  Expectation expectation_;
  Walk walk_;
  std::unique_ptr<InterruptCheck> interrupts_;

  Request request_;
  Call call_;
  Outcome outcome_;
  SubjectChooser chooser_;
  bool key_was_present_ = false;

  std::optional<Model> adopted_;  // as it was after init
  std::optional<std::uint32_t> handles_version_;
  bool knows_start_ = false;
  RelaxedFlag unwatched_{};
  RelaxedFlag* is_reading_ = &unwatched_;
  BucketProbe unwatched_probe_{};
  BucketProbe* probe_ = &unwatched_probe_;
};

}  // namespace listcheck::detail
