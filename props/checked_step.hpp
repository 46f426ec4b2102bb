// The checked step. It is inline so that a search can compile it for one operation: with a constant
// signature, the loops over parameters and the choice of an effect fold away.
#pragma once

#include <new>

#include "models/effects.hpp"
#include "props/call.hpp"
#include "props/checker.hpp"

namespace listcheck::detail {

// Settles the step's arguments against the model, and says whether it applies.
[[gnu::always_inline]] inline Skip Checker::settle(const Signature& signature, const Step& step,
                                                   std::uint32_t index) {
  const Operation& operation = operations_[step.operation];
  Request& request = last_.request;
  if (const Skip skip = names_.settle(step, index, signature, operation.tolerates, model(), request);
      skip != Skip::none)
    return skip;
  if (operation.is_left_out) return Skip::left_out;
  if (signature.takes(Variable::key)) request[Variable::list] = subject_.bucket(step.key());
  return transition_.check(signature, operation, request);
}

// Writes the call, and asks the subject's and the user's conditions.
[[gnu::always_inline]] inline Skip Checker::prepare(const Signature& signature, const Step& step,
                                                    std::uint32_t index) {
  if (const Skip skip = settle(signature, step, index); skip != Skip::none) return skip;
  const Operation& operation = operations_[step.operation];
  write_call(last_.call, signature, last_.request, model(), reference_.nodes);
  last_.call.operation = step.operation;
  last_.call.noise = step.noise;
  last_.operation = &operation;
  last_.key_was_present = signature.allocates() && signature.takes(Variable::key) && model().pool().full() &&
                          model().find_key(last_.request.list(), step.key()) != kNoSlot;
  return has_conditions_ ? ask_conditions(operation) : Skip::none;
}

// How any step meets any layout.
class AnyLayout {
 public:
  static constexpr bool kMayBeInterrupted = true;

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
                                                          std::uint32_t index) {
  if (const Skip skip = prepare(signature, step, index); skip != Skip::none) [[unlikely]]
    return {.skip = skip};

  if (Kind::kMayBeInterrupted && interrupts_) note_state_for_interrupts();
  // In place: a copy would load the narrow fields together, and wait for their stores to retire.
  new (&last_.outcome) Outcome(subject_.apply(last_.call));
  if (!last_.outcome.broken.empty() && !take_outcome()) [[unlikely]] {
    const Slot named = signature.names_node() ? last_.request.slot(signature.nodes.front()) : kNoSlot;
    return {.broken = findings_.broken(), .node = named};
  }

  const Kind layout(*layout_);
  const Answer answer = transition_.apply(signature, *last_.operation, last_.request, layout.chooser(),
                                          layout.listener(reference_));
  if (signature.can_be_named() && answer.named() != kNoSlot && !last_.call.misuse)
    names_.give(index, answer.named(), model());
  layout.check_step(signature, answer);

  if (spec_.watched.has(Property::assertion)) {
    if (answer.node != kNoSlot && signature.gives == Gives::node)
      last_.call[Variable::node] = reference_.handle(answer.node);
    check_assertions(&last_.call, answer.refused);
  }
  if (Kind::kMayBeInterrupted && interrupts_ && findings_.broken().empty()) check_interrupts(answer.node);
  return {findings_.broken(), Skip::none, answer.refused, answer.named()};
}

}  // namespace listcheck::detail
