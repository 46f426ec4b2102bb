// The checked step. It is inline so that a search can compile it for one operation: with a constant
// signature, the loops over parameters and the choice of an effect fold away.
#pragma once

#include <listcheck/detail/native_subject.hpp>
#include <new>

#include "models/effects.hpp"
#include "props/call.hpp"
#include "props/checker.hpp"

namespace listcheck::detail {

// Settles the step's arguments against the model, and says whether it applies.
template <bool kIsOrdinary>
[[gnu::always_inline]] inline Skip Checker::settle(const Signature& signature, const Step& step,
                                                   std::uint32_t index, Slot named) {
  const Operation& operation = operations_[step.operation];
  Request& request = last_.request;
  if constexpr (kIsOrdinary) {
    names_.settle_as(named, step, index, signature, model(), request);
  } else {
    if (const Skip skip = names_.settle(step, index, signature, operation.tolerates, model(), request);
        skip != Skip::none)
      return skip;
    if (operation.is_left_out) return Skip::left_out;
  }
  if (signature.takes(Variable::key)) request[Variable::list] = subject_.bucket(step.key());
  return transition_.check(signature, operation, request);
}

[[gnu::always_inline]] inline void Checker::write_call(const Signature& signature, const Step& step) {
  detail::write_call(last_.call, signature, last_.request, model(), reference_.nodes);
  last_.call.operation = step.operation;
  last_.call.noise = step.noise;
  last_.operation = &operations_[step.operation];
  last_.key_was_present = signature.allocates() && signature.takes(Variable::key) && model().pool().full() &&
                          model().find_key(last_.request.list(), step.key()) != kNoSlot;
}

// How any step meets any layout.
class AnyLayout {
 public:
  static constexpr bool kIsOrdinary = false;

  explicit AnyLayout(Layout& layout) : layout_(layout) {}

  Chooser& chooser() const { return layout_.chooser(); }
  static Model::Recorder listener(Reference& reference) { return {reference.model}; }
  void check_step(const Signature& signature, const Answer& answer) const {
    layout_.check_step(signature, answer);
  }

 private:
  Layout& layout_;
};

template <class Kind>
[[gnu::always_inline]] inline StepVerdict Checker::run_as(const Signature& signature, const Step& step,
                                                          std::uint32_t index, Slot named) {
  if (const Skip skip = settle<Kind::kIsOrdinary>(signature, step, index, named); skip != Skip::none)
      [[unlikely]]
    return {.skip = skip};
  write_call(signature, step);
  if (const Skip skip = has_conditions_ ? ask_conditions(*last_.operation) : Skip::none; skip != Skip::none)
    return {.skip = skip};

  if (!Kind::kIsOrdinary && interrupts_) note_state_for_interrupts();
  // In place: a copy would load the narrow fields together, and wait for their stores to retire.
  if (Kind::kIsOrdinary && native_ != nullptr && kBuiltIns[signature.row].model != ModelKind::map) {
    new (&last_.outcome) Outcome(native_->perform(last_.call, step.operation));
  } else {
    new (&last_.outcome) Outcome(subject_.apply(last_.call));
  }
  if (!last_.outcome.broken.empty() && !take_outcome()) [[unlikely]] {
    const Slot first = signature.names_node() ? last_.request.slot(signature.nodes.front()) : kNoSlot;
    return {.broken = findings_.broken(), .node = first};
  }

  if constexpr (Kind::kIsOrdinary) {
    // The compiler cannot know that the subject has left these alone.
    last_.request.misuse = Misuse::none;
    if (signature.names_node()) last_.request[signature.nodes.front()] = named;
  }
  const Kind layout(*layout_);
  const Answer answer = transition_.apply(signature, *last_.operation, last_.request, layout.chooser(),
                                          layout.listener(reference_));
  if (signature.can_be_named() && answer.named() != kNoSlot && (Kind::kIsOrdinary || !last_.call.misuse))
    names_.give(index, answer.named(), model());
  layout.check_step(signature, answer);

  if (has_assertions_) {
    if (answer.node != kNoSlot && signature.gives == Gives::node)
      last_.call[Variable::node] = reference_.handle(answer.node);
    check_assertions(&last_.call, answer.refused);
  }
  if (!Kind::kIsOrdinary && interrupts_ && findings_.broken().empty()) check_interrupts(answer.node);
  return {findings_.broken(), Skip::none, answer.refused, answer.named()};
}

}  // namespace listcheck::detail
