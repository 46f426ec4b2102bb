#include "props/checker.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "props/adopt.hpp"
#include "props/answer.hpp"
#include "props/call.hpp"
#include "props/interrupt/interrupt_check.hpp"

namespace listcheck::detail {

Checker::Checker(Subject& subject, Reading reading)
    : subject_(subject),
      spec_(subject.spec()),
      operations_(spec_.operations.data()),
      reading_(reading),
      reference_(subject),
      transition_(spec_, reference_.model),
      findings_(spec_.skipped),
      expectation_(subject, reference_, reading != Reading::bulk),
      walk_(subject, reference_, findings_),
      chooser_(subject, reference_, expectation_, findings_, {request_, call_, outcome_}) {
  if (spec_.watched.has(Property::interrupt))
    interrupts_ = std::make_unique<InterruptCheck>(dynamic_cast<Interruptible&>(subject), reference_);
}

Checker::~Checker() = default;

StepVerdict Checker::run(const Step& step, std::uint32_t index) {
  const Operation& operation = operations_[step.operation];
  if (const Skip skip = prepare(step, index, operation); skip != Skip::none) return {.skip = skip};

  if (interrupts_) interrupts_->before_step();
  outcome_ = subject_.apply(call_);
  if (!outcome_.broken.empty() && !take_outcome()) {
    const Slot named = operation.names_node() ? request_.slot(operation.nodes.front()) : kNoSlot;
    return {.broken = findings_.broken(), .node = named};
  }

  const Answer answer = transition_.apply(operation, request_, chooser_);
  if (operation.can_be_named() && answer.named() != kNoSlot && !call_.misuse)
    names_.give(index, answer.named(), model());
  if (!call_.misuse) check_answer(operation, answer);
  if (spec_.counts_destructions) check_destructions(operation, answer);

  *is_reading_ = true;
  expectation_.follow(model().changes(), reading_ < Reading::walk);
  const bool looks_right = !chooser_.is_lost() && is_met();
  *is_reading_ = false;
  if (spec_.has_payload) check_payloads();
  if (!looks_right) check_by_walking(operation);

  if (spec_.watched.has(Property::assertion)) {
    if (answer.node != kNoSlot && operation.gives == Gives::node)
      call_[Variable::node] = reference_.nodes.handle(answer.node);
    check_assertions(&call_, answer.refused);
  }
  if (interrupts_ && findings_.broken().empty()) check_interrupts(answer.node);
  return {findings_.broken(), Skip::none, answer.refused, answer.named()};
}

// Settles the step's arguments against the model, and says whether it applies.
[[gnu::always_inline]] inline Skip Checker::settle(const Step& step, std::uint32_t index,
                                                   const Operation& operation) {
  if (const Skip skip = names_.settle(step, index, operation, model(), request_); skip != Skip::none)
    return skip;
  if (operation.is_left_out) return Skip::left_out;
  if (spec_.model == ModelKind::map) {
    if (operation.takes(Variable::key)) request_[Variable::list] = subject_.bucket(step.key());
    key_was_present_ = operation.allocates() && model().pool().full() &&
                       model().find_key(request_.list(), step.key()) != kNoSlot;
  }
  return transition_.check(operation, request_);
}

Request Checker::request_for(const Step& step, std::uint32_t index) {
  settle(step, index, operations_[step.operation]);
  return request_;
}

// Writes the call, and asks the subject's and the user's conditions.
[[gnu::always_inline]] inline Skip Checker::prepare(const Step& step, std::uint32_t index,
                                                    const Operation& operation) {
  if (const Skip skip = settle(step, index, operation); skip != Skip::none) return skip;
  write_call(call_, operation, request_, model(), reference_.nodes);
  call_.operation = step.operation;
  call_.noise = step.noise;
  if (operation.has_requires && !subject_.admits(call_)) return Skip::required;
  return transition_.prepare(operation, request_);
}

// Takes over what the subject found itself, and says whether its state still means anything.
bool Checker::take_outcome() {
  for (const Property property : outcome_.broken) {
    findings_.add(property, std::nullopt, [&] { return subject_.explain(property); });
  }
  return (outcome_.broken & PropertySet{Property::crash, Property::termination}).empty();
}

inline bool Checker::was_insertion_at_capacity(const Operation& operation) const {
  return call_.live == spec_.capacity && operation.allocates() && !call_.misuse && !key_was_present_;
}

[[gnu::always_inline]] inline void Checker::check_answer(const Operation& operation, Answer answer) {
  // The chooser has judged what the subject said of a new node.
  if (answer.is_new) return;
  if (answer.refused && was_insertion_at_capacity(operation)) return check_refusal_at_capacity(operation);
  if (operation.gives == Gives::nodes)
    return check_visits(subject_, transition_.visits(), reference_.nodes, findings_);
  if (is_right_answer(operation, outcome_, answer, reference_.nodes)) return;
  findings_.add(Property::result, std::nullopt, [&] {
    return "its answer: " + wrong_answer(operation, outcome_, answer, reference_.nodes, call_.list());
  });
}

void Checker::check_refusal_at_capacity(const Operation& operation) {
  if (!operation.has_failed || outcome_.failed) return;
  const NodeIndex& nodes = reference_.nodes;
  const std::string gave = gives_node(operation)
                               ? "gave " + nodes.describe(outcome_.result, nodes.null(call_.list()))
                               : "reported success";
  if (gives_node(operation) && nodes.is_reserved(outcome_.result))
    findings_.add(Property::sentinel, std::nullopt, [&] { return "it " + gave + ", a reserved node"; });
  findings_.add(Property::capacity, std::nullopt, [&] {
    return fmt::format("it should refuse with all {} nodes live{}, but {}", spec_.capacity,
                       spec_.when_full == WhenFull::refuse ? "" : " and none in its list to drop", gave);
  });
}

void Checker::check_destructions(const Operation& operation, Answer answer) {
  const bool may_replace = spec_.duplicates == Duplicates::replace || spec_.when_full > WhenFull::grow;
  if (spec_.model != ModelKind::map || operation.effect || (operation.allocates() && may_replace)) return;
  const std::uint32_t freed = call_.live - std::min(call_.live, model().pool().live());
  // Clearing may destroy its objects or leave them to their owner, but not some of each.
  const bool may_destroy = operation.growth == Growth::frees_many && outcome_.destroyed != 0;
  const std::uint32_t expected = answer.destroys || may_destroy ? freed : 0;
  if (outcome_.destroyed == expected) return;
  findings_.add(Property::ownership, std::nullopt, [&] {
    return fmt::format("objects destroyed: expected {}, found {}", expected, outcome_.destroyed);
  });
}

inline bool Checker::is_met() {
  return reading_ < Reading::walk ? expectation_.is_met() : reading_ == Reading::none;
}

void Checker::check_by_walking(const Operation& operation) {
  if (chooser_.is_lost()) return walk_.check_sentinels();
  const auto before = static_cast<std::ptrdiff_t>(findings_.list().size());
  walk_.check();
  const auto contents = std::find_if(findings_.list().begin() + before, findings_.list().end(),
                                     [](const Finding& each) { return each.property != Property::count; });
  if (was_insertion_at_capacity(operation) && contents != findings_.list().end() &&
      !findings_.broken().has(Property::capacity)) {
    const Finding wrong = *contents;
    findings_.add(
        Property::capacity, wrong.cell,
        [&] {
          return fmt::format("with all {} nodes live it must {}, but {}", spec_.capacity,
                             model().changes().empty() ? "change nothing" : "drop one to make room",
                             wrong.message);
        },
        wrong.right);
  }
  if (!findings_.broken().empty()) return;
  walk_.adopt_orders();
  expectation_.rebuild();
}

// As their owner would, it fills the nodes that the step made.
void Checker::check_payloads() {
  if (chooser_.is_lost()) return;
  for (const Change& change : model().changes()) {
    if (change.kind == Change::Kind::taken) subject_.fill_payload(change.slot);
  }
  if (subject_.payloads_hold(reference_)) return;
  findings_.add(Property::value, std::nullopt, [&] { return subject_.explain(Property::value); });
}

void Checker::check_assertions(const Call* call, bool refused) {
  if (subject_.assertions_hold(call, refused, reference_)) return;
  findings_.add(Property::assertion, std::nullopt, [&] { return subject_.explain(Property::assertion); });
}

void Checker::check_interrupts(Slot answer) {
  const std::string wrong = interrupts_->after_step({request_, call_}, answer);
  if (!wrong.empty()) findings_.add(Property::interrupt, std::nullopt, [&] { return wrong; });
}

PropertySet Checker::start() {
  if (interrupts_) interrupts_->begin_trace(true);
  findings_.clear();
  chooser_.begin_trace();
  reference_.model.clear();
  outcome_ = subject_.reset();
  if (handles_version_ != subject_.handles().version) {
    handles_version_ = subject_.handles().version;
    reference_.nodes.rebuild();
    knows_start_ = false;
  }
  if (!outcome_.broken.empty() && !take_outcome()) return findings_.broken();

  // Where the subject makes its nodes, those that init leaves are new ones each time.
  if (adopted_ && spec_.free == FreeKind::heap) knows_start_ = false;
  if (knows_start_) {
    if (adopted_) reference_.model = *adopted_;
    expectation_.restore_start();
    *is_reading_ = true;
    knows_start_ = is_met();
    *is_reading_ = false;
  }
  if (!knows_start_) learn_start();
  for (std::uint32_t index = 0; spec_.has_payload && index < model().pool().live(); ++index)
    subject_.fill_payload(model().pool().live_node(index));
  if (spec_.watched.has(Property::assertion)) check_assertions(nullptr, false);
  return findings_.broken();
}

// Takes from the subject what init is free to choose.
void Checker::learn_start() {
  reference_.reserved.clear();
  for (std::uint32_t node = 0; node < spec_.reserved; ++node) {
    for (const Field field : kAllFields) {
      const std::uint32_t index = spec_.capacity + node;
      if (is_node_field(field) && spec_.has(field))
        reference_.reserved.push_back({field, index, subject_.read(field, index)});
    }
  }

  FreeOrder& free = reference_.free;
  free.nodes.clear();
  free.just_released.clear();
  free.takes_from_back = spec_.free == FreeKind::stack;
  free.has_taken = false;
  free.null = subject_.handles().free_null.value_or(reference_.nodes.null(0));
  if (spec_.start == Start::adopt) adopt_live_nodes(subject_, reference_);
  if (!subject_.handles().free_null && spec_.free == FreeKind::list) {
    ChainReader reader(subject_, reference_);
    const Chain& chain = reader.free_nodes();
    if (chain.end == Chain::End::wild) free.null = chain.last_link;
  }

  walk_.check();
  knows_start_ = findings_.broken().empty();
  if (!knows_start_) return;
  walk_.adopt_orders();
  if (spec_.start == Start::adopt) adopted_ = model();
  expectation_.rebuild();
  expectation_.save_start();
}

void Checker::take_over(const CheckerState& state) {
  if (interrupts_) interrupts_->begin_trace(false);
  findings_.clear();
  chooser_.begin_trace();
  reference_.model = state.model;
}

void Checker::move_to(const CheckerState& state) {
  take_over(state);
  reference_.free = state.free;
  expectation_.rebuild();
  expectation_.save_start();
  knows_start_ = false;
}

void Checker::return_to(const CheckerState& state) {
  take_over(state);
  expectation_.restore_start();
}

}  // namespace listcheck::detail
