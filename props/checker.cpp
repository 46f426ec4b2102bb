#include "props/checker.hpp"

#include "props/call.hpp"
#include "props/interrupt/interrupt_check.hpp"

namespace listcheck::detail {

Checker::Checker(Subject& subject, Reading reading, Interrupts interrupts)
    : subject_(subject),
      spec_(subject.spec()),
      operations_(spec_.operations.data()),
      reference_(subject),
      transition_(spec_, reference_.model),
      findings_(spec_.skipped),
      layout_(make_layout({subject, reference_, findings_, last_, transition_}, reading)),
      chooser_(layout_->chooser()) {
  if (spec_.watched.has(Property::interrupt) && interrupts == Interrupts::tried)
    interrupts_ = std::make_unique<InterruptCheck>(dynamic_cast<Interruptible&>(subject), reference_);
}

Checker::~Checker() = default;

StepVerdict Checker::run(const Step& step, std::uint32_t index) {
  const Operation& operation = operations_[step.operation];
  if (const Skip skip = prepare(step, index, operation); skip != Skip::none) return {.skip = skip};

  if (interrupts_) interrupts_->before_step();
  last_.outcome = subject_.apply(last_.call);
  if (!last_.outcome.broken.empty() && !take_outcome()) {
    const Slot named = operation.names_node() ? last_.request.slot(operation.nodes.front()) : kNoSlot;
    return {.broken = findings_.broken(), .node = named};
  }

  const Answer answer = transition_.apply(operation, last_.request, chooser_);
  if (operation.can_be_named() && answer.named() != kNoSlot && !last_.call.misuse)
    names_.give(index, answer.named(), model());
  layout_->check_step(operation, answer);

  if (spec_.watched.has(Property::assertion)) {
    if (answer.node != kNoSlot && operation.gives == Gives::node)
      last_.call[Variable::node] = reference_.handle(answer.node);
    check_assertions(&last_.call, answer.refused);
  }
  if (interrupts_ && findings_.broken().empty()) check_interrupts(answer.node);
  return {findings_.broken(), Skip::none, answer.refused, answer.named()};
}

// Settles the step's arguments against the model, and says whether it applies.
[[gnu::always_inline]] inline Skip Checker::settle(const Step& step, std::uint32_t index,
                                                   const Operation& operation) {
  if (const Skip skip = names_.settle(step, index, operation, model(), last_.request); skip != Skip::none)
    return skip;
  if (operation.is_left_out) return Skip::left_out;
  if (spec_.has_keys()) {
    if (operation.takes(Variable::key)) last_.request[Variable::list] = subject_.bucket(step.key());
    last_.key_was_present = operation.allocates() && model().pool().full() &&
                            model().find_key(last_.request.list(), step.key()) != kNoSlot;
  }
  return transition_.check(operation, last_.request);
}

Request Checker::request_for(const Step& step, std::uint32_t index) {
  settle(step, index, operations_[step.operation]);
  return last_.request;
}

// Writes the call, and asks the subject's and the user's conditions.
[[gnu::always_inline]] inline Skip Checker::prepare(const Step& step, std::uint32_t index,
                                                    const Operation& operation) {
  if (const Skip skip = settle(step, index, operation); skip != Skip::none) return skip;
  write_call(last_.call, operation, last_.request, model(), reference_.nodes);
  last_.call.operation = step.operation;
  last_.call.noise = step.noise;
  if (operation.has_requires && !subject_.admits(last_.call)) return Skip::required;
  return transition_.prepare(operation, last_.request);
}

// Takes over what the subject found itself, and says whether its state still means anything.
bool Checker::take_outcome() {
  for (const Property property : last_.outcome.broken) {
    findings_.add(property, std::nullopt, [&] { return subject_.explain(property); });
  }
  return (last_.outcome.broken & PropertySet{Property::crash, Property::termination}).empty();
}

void Checker::check_assertions(const Call* call, bool refused) {
  if (subject_.assertions_hold(call, refused, reference_)) return;
  findings_.add(Property::assertion, std::nullopt, [&] { return subject_.explain(Property::assertion); });
}

void Checker::check_interrupts(Slot answer) {
  const std::string wrong = interrupts_->after_step({last_.request, last_.call}, answer);
  if (!wrong.empty()) findings_.add(Property::interrupt, std::nullopt, [&] { return wrong; });
}

PropertySet Checker::start() {
  if (interrupts_) interrupts_->begin_trace(true);
  findings_.clear();
  reference_.model.clear();
  last_.outcome = subject_.reset();
  renew_handles();
  if (!last_.outcome.broken.empty() && !take_outcome()) return findings_.broken();
  layout_->check_start(std::exchange(has_new_handles_, false));
  if (spec_.watched.has(Property::assertion)) check_assertions(nullptr, false);
  return findings_.broken();
}

void Checker::renew_handles() {
  if (std::exchange(handles_version_, subject_.handles().version) == subject_.handles().version) return;
  reference_.nodes.rebuild();
  has_new_handles_ = true;
}

void Checker::take_over(const CheckerState& state, bool is_same_again) {
  if (interrupts_) interrupts_->begin_trace(false);
  findings_.clear();
  reference_.model = state.model;
  layout_->take_over(is_same_again);
}

void Checker::move_to(const CheckerState& state) {
  renew_handles();
  reference_.free = state.free;
  take_over(state, false);
}

void Checker::return_to(const CheckerState& state) { take_over(state, true); }

}  // namespace listcheck::detail
