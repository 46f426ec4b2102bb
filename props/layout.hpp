#pragma once

#include <memory>
#include <utility>

#include "models/transition.hpp"
#include "props/finding.hpp"
#include "props/reading.hpp"
#include "props/reference.hpp"
#include "support/relaxed.hpp"

namespace listcheck::detail {

// The step in hand, as the model and as the subject get it, and what the subject said.
struct LastCall {
  const Operation* operation = nullptr;
  Request request;
  Call call;
  Outcome outcome;
  bool key_was_present = false;  // only known at the capacity
};

// How a model shows in a subject. It reads the subject's choices for the transition, and then holds the
// subject's answer and state to the model. What is wrong goes into the findings.
class Layout {
 public:
  // All are the checker's.
  struct Parts {
    Subject& subject;
    Reference& reference;
    Findings& findings;
    const LastCall& last;
    const Transition& transition;
  };

  Layout(const Layout&) = delete;
  virtual ~Layout() = default;

  virtual Chooser& chooser() = 0;
  // After init. `has_new_handles` the first time, and when the pool has moved.
  virtual void check_start(bool has_new_handles) = 0;
  // After the transition.
  virtual void check_step(const Signature& signature, const Answer& answer) = 0;
  // After the last of a trace's `steps`, if all held. It may find what a fast path has missed.
  virtual void check_end(std::uint32_t /*steps*/) {}
  // The reference has been given another state: the same as last time, or else a new one.
  virtual void take_over(bool /*is_same_again*/) {}

  Reading read_by(Reading reading) { return std::exchange(reading_, reading); }
  void report_reading_to(RelaxedFlag* flag) { is_reading_ = flag; }

 protected:
  Layout(const Parts& parts, Reading reading)
      : subject_(parts.subject),
        spec_(parts.subject.spec()),
        reference_(parts.reference),
        findings_(parts.findings),
        last_(parts.last),
        transition_(parts.transition),
        reading_(reading) {}

  const Operation& operation() const { return *last_.operation; }
  const Model& model() const { return reference_.model; }
  bool was_insertion_at_capacity() const {
    return last_.call.live == spec_.capacity && operation().allocates() && !last_.call.misuse &&
           !last_.key_was_present;
  }
  void report_wrong_answer(Answer answer);
  // Wrong contents after an insertion at the capacity break `capacity`. They are the findings from `first`
  // on.
  void blame_capacity(std::size_t first);

  Subject& subject_;
  const SubjectSpec& spec_;
  Reference& reference_;
  Findings& findings_;
  const LastCall& last_;
  const Transition& transition_;
  Reading reading_;
  RelaxedFlag unwatched_{};
  RelaxedFlag* is_reading_ = &unwatched_;
};

std::unique_ptr<Layout> make_layout(const Layout::Parts& parts, Reading reading);

}  // namespace listcheck::detail
