#include "props/checker.hpp"

#include <algorithm>

#include "props/checked_step.hpp"
#include "props/interrupt/interrupt_check.hpp"

namespace listcheck::detail {

Checker::Checker(Subject& subject, Reading reading, Interrupts interrupts)
    : subject_(subject),
      native_(dynamic_cast<NativeSubject*>(&subject)),
      spec_(subject.spec()),
      operations_(spec_.operations.data()),
      reference_(subject),
      transition_(spec_, reference_.model),
      findings_(spec_.skipped),
      layout_(make_layout({subject, reference_, findings_, last_, transition_}, reading)),
      has_conditions_(std::ranges::any_of(spec_.operations, [](const Operation& each) {
        return each.has_requires || each.precondition || each.effect;
      })) {
  if (spec_.watched.has(Property::interrupt) && interrupts == Interrupts::tried)
    interrupts_ = std::make_unique<InterruptCheck>(dynamic_cast<Interruptible&>(subject), reference_);
}

Checker::~Checker() = default;

StepVerdict Checker::run(const Step& step, std::uint32_t index) {
  return run_as<AnyLayout>(operations_[step.operation], step, index);
}

Request Checker::request_for(const Step& step, std::uint32_t index) {
  settle<false>(operations_[step.operation], step, index, kNoSlot);
  return last_.request;
}

// The subject's and the user's.
Skip Checker::ask_conditions(const Operation& operation) {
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

void Checker::note_state_for_interrupts() { interrupts_->before_step(); }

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
  if (has_assertions_) check_assertions(nullptr, false);
  return findings_.broken();
}

PropertySet Checker::end(std::uint32_t steps) {
  layout_->check_end(steps);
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
