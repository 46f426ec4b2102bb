// The path that a step takes when all is well. It is written once, and compiled for each action, so that what
// an action takes and does is settled before it runs.
#include <new>
#include <utility>

#include "props/checker.hpp"
#include "props/recognise.hpp"

namespace listcheck::detail {

// With an action that the compiler can see.
template <Action A>
[[gnu::always_inline]] inline Request Checker::request_as() const {
  return {A, request_.node, request_.list, request_.from, request_.value, request_.key};
}

template <Action A>
[[gnu::always_inline]] inline Skip Checker::prepare_node(const Step& step, std::uint32_t index,
                                                         const Operation& operation) {
  const bool is_null = step.node == kNullNode;
  if (!is_null) {
    const Name name = step.node < index ? names_[step.node] : Name{};
    if (name.slot == kNoSlot) return Skip::no_node;
    if (makers_[name.slot] != name.maker) return Skip::slot_reused;
    request_.node = name.slot;
  }
  const std::uint32_t own_list = is_null ? 0 : model().list_of(request_.node);
  if (request_.list == kOwnList) request_.list = own_list;
  if (request_.from == kOwnList) request_.from = own_list;
  const std::uint32_t claimed_list = takes(A, Variable::from) ? request_.from : request_.list;

  if (is_null || !model().pool().is_live(request_.node) || claimed_list != own_list) [[unlikely]] {
    const auto [misuse, skip] = is_null ? std::pair(Misuse::null, Skip::null_node)
                                : !model().pool().is_live(request_.node)
                                    ? std::pair(Misuse::free_node, Skip::free_node)
                                    : std::pair(Misuse::wrong_list, Skip::wrong_list);
    if (!operation.survives(misuse)) return skip;
    call_.misuse = true;
  }
  const Word handle = is_null ? reference_.nodes.null(claimed_list) : reference_.nodes.handle(request_.node);
  (takes(A, Variable::at) ? call_.at : call_.node) = handle;
  return Skip::none;
}

template <Action A>
[[gnu::always_inline]] inline Skip Checker::prepare(const Step& step, std::uint32_t index,
                                                    const Operation& operation) {
  request_ = {A, kNoSlot, step.list, step.from, step.value, step.key};
  call_.misuse = false;
  present_ = kNoSlot;
  if constexpr (names_node(A)) {
    if (const Skip skip = prepare_node<A>(step, index, operation); skip != Skip::none) return skip;
  } else if (takes(A, Variable::key)) {
    request_.list = subject_.bucket(step.key);
  } else if (A == Action::splice && step.from == step.list) {
    return Skip::same_list;
  }
  if (allocates(A) && (A == Action::map_insert || description_.free >= FreeKind::caller)) {
    if (const Skip skip = prepare_allocation(step); skip != Skip::none) return skip;
  }
  call_.operation = step.operation;
  call_.action = A;
  call_.list = request_.list;
  call_.from = request_.from;
  call_.noise = step.noise;
  call_.live = model().pool().live();
  call_.length = facts(A).model == ModelKind::pool ? call_.live : model().list(request_.list).size();
  call_.value = step.value;
  call_.key = step.key;
  return !operation.has_requires || subject_.admits(call_) ? Skip::none : Skip::required;
}

// The node that a successful allocation took, or kNoSlot when the model can take none.
[[gnu::always_inline]] inline Slot Checker::new_node(const Operation& operation) {
  if (operation.has_result && description_.free < FreeKind::caller) {
    const Slot slot = reference_.nodes.slot_of(outcome_.result);
    if (slot != kNoSlot && !model().pool().is_live(slot)) [[likely]]
      return slot;
  }
  return doubtful_new_node(operation);
}

template <Action A, bool kBytewise>
[[gnu::always_inline]] inline Answer Checker::follow_allocation(const Operation& operation,
                                                                std::uint32_t index) {
  if (A == Action::map_insert && present_ != kNoSlot) {
    const Answer answer = follow_duplicate(operation);
    if (!answer.refused) names_[index] = {makers_[present_], present_};
    return answer;
  }
  if (model().pool().full() || (operation.has_failed && outcome_.failed)) return follow_refusal(operation);

  const Slot slot = new_node(operation);
  if (slot == kNoSlot) [[unlikely]]
    return {};
  if (description_.reuse != Reuse::any && keeps_free_order(description_)) {
    if (const Slot due = reference_.free.due(slot); due != slot) report_reuse(slot, due);
  }
  if (description_.value_from_subject && description_.has(Field::value))
    request_.value = subject_.read(Field::value, slot);
  const std::uint32_t place = A == Action::map_insert
                                  ? guess_place_in_bucket(subject_, reference_, request_.list, slot)
                                  : model().place_for(request_as<A>());
  Expectation::Watch<kBytewise> watch{expectation_};
  reference_.model.allocate(request_as<A>(), slot, place, watch);
  makers_[slot] = index;
  names_[index] = {index, slot};
  return {slot};
}

template <Action A, bool kBytewise>
[[gnu::always_inline]] inline StepVerdict Checker::run_as(const Step& step, std::uint32_t index) {
  if (index >= names_.size()) [[unlikely]]
    names_.resize(2 * std::size_t{index} + 1024);
  names_[index].slot = kNoSlot;
  const Operation& operation = description_.operations[step.operation];
  if (const Skip skip = prepare<A>(step, index, operation); skip != Skip::none) [[unlikely]]
    return {.skip = skip};

  // In place: a copy would load the narrow fields together, and wait for their stores to retire.
  new (&outcome_) Outcome(subject_.apply(call_));
  if (!outcome_.broken.empty() && !take_outcome()) [[unlikely]]
    return {findings_.broken(), Skip::none, false, request_.node};

  reference_.free.just_released.clear();
  Answer answer{request_.node, true};
  if (call_.misuse) [[unlikely]] {
    // Nothing may change, whatever it answers.
  } else if constexpr (allocates(A)) {
    answer = follow_allocation<A, kBytewise>(operation, index);
  } else {
    Expectation::Watch<kBytewise> watch{expectation_};
    answer = reference_.model.apply(request_as<A>(), watch);
    if (operation.has_failed | operation.has_result) check_answer(operation, answer);
    if (facts(A).gives_node && !answer.refused) names_[index] = {makers_[answer.node], answer.node};
  }
  if (facts(A).model == ModelKind::map) check_map_extras(answer);

  if (is_lost_ || !is_met()) [[unlikely]]
    check_slowly();
  if (description_.watched.has(Property::assertion)) {
    if (answer.node != kNoSlot && facts(A).gives_node) call_.node = reference_.nodes.handle(answer.node);
    check_assertions(&call_, answer.refused);
  }
  return {findings_.broken(), Skip::none, answer.refused, answer.node};
}

Checker::Stepper Checker::stepper_for(Action action, bool is_bytewise) {
  const auto table =
      []<bool kBytewise, std::size_t... I>(std::bool_constant<kBytewise>, std::index_sequence<I...>) {
    return std::array<Stepper, kActionCount>{&Checker::step_as<static_cast<Action>(I), kBytewise>...};
  };
  constexpr auto kAll = std::make_index_sequence<kActionCount>{};
  return (is_bytewise ? table(std::true_type{}, kAll)
                      : table(std::false_type{}, kAll))[static_cast<std::size_t>(action)];
}

}  // namespace listcheck::detail
