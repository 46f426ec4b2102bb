// The path that a step takes when all is well. It is written once, and compiled for each action, so that what
// an action takes and does is settled before it runs.
#pragma once

#include <new>
#include <utility>

#include "props/answer.hpp"
#include "props/checker.hpp"
#include "props/deriver.hpp"
#include "props/recognise.hpp"

namespace listcheck::detail {

// The result of `pick.template operator()<A, kLean>()`, for the A and kLean that are given.
auto compiled_for(Action action, bool is_lean, auto pick) {
  const auto table = [&]<bool kLean, std::size_t... I>(std::bool_constant<kLean>, std::index_sequence<I...>) {
    return std::array{pick.template operator() < static_cast<Action>(I),
                      kLean && may_be_lean(Action{I}) > ()...};
  };
  constexpr auto kAll = std::make_index_sequence<kActionCount>{};
  return (is_lean ? table(std::true_type{}, kAll)
                  : table(std::false_type{}, kAll))[static_cast<std::size_t>(action)];
}

template <Action A, bool kLean>
[[gnu::always_inline]] inline StepVerdict Checker::run_as(const Step& step, std::uint32_t index) {
  begin_step(index);
  if constexpr (!names_node(A)) {
    return carry_out<A, kLean, true>(step, index, request_for<A>(step, {}), 0, false);
  } else {
    ListedNode member;
    if (step.node != kNullNode) {
      const Name name = step.node < index ? names_[step.node] : Name{};
      if (name.slot == kNoSlot) return {.skip = Skip::no_node};
      if (makers_[name.slot] != name.maker) return {.skip = Skip::slot_reused};
      member = {name.slot, model().list_of(name.slot)};
    }
    const Request request = request_for<A>(step, member);
    const std::uint32_t claimed_list = takes(A, Variable::from) ? request.from : request.list;
    const bool is_null = member.slot == kNoSlot;
    const bool is_free = !is_null && !model().pool().is_live(member.slot);
    const bool is_misuse = is_null || is_free || claimed_list != member.list;
    if (is_misuse) [[unlikely]] {
      const auto [misuse, skip] = is_null   ? std::pair(Misuse::null, Skip::null_node)
                                  : is_free ? std::pair(Misuse::free_node, Skip::free_node)
                                            : std::pair(Misuse::wrong_list, Skip::wrong_list);
      if (!operations_[step.operation].survives(misuse)) return {.skip = skip};
    }
    const Word handle = is_null ? reference_.nodes.null(claimed_list) : reference_.nodes.handle(member.slot);
    return carry_out<A, kLean, true>(step, index, request, handle, is_misuse);
  }
}

template <Action A, bool kLean>
[[gnu::always_inline]] inline StepVerdict Checker::run_on(ListedNode member, const Step& step,
                                                          std::uint32_t index) {
  begin_step(index);
  const Word handle = names_node(A) ? reference_.nodes.handle(member.slot) : 0;
  return carry_out<A, kLean, !kLean>(step, index, request_for<A>(step, member), handle, false);
}

[[gnu::always_inline]] inline PropertySet Checker::catch_up() {
  if (is_lost_ || !is_met_now<true>()) [[unlikely]]
    check_slowly();
  return findings_.broken();
}

[[gnu::always_inline]] inline void Checker::begin_step(std::uint32_t index) {
  if (index >= name_count_) [[unlikely]]
    make_room_for_names(index);
  names_[index].slot = kNoSlot;
}

template <Action A>
[[gnu::always_inline]] inline Request Checker::request_for(const Step& step, ListedNode member) {
  const auto settled = [&](std::uint32_t list) {
    return names_node(A) && list == kOwnList ? member.list : list;
  };
  const std::uint32_t list = takes(A, Variable::key) ? subject_.bucket(step.key) : settled(step.list);
  return {A, member.slot, list, settled(step.from), step.value, step.key};
}

// `handle` is that of the node that the step names.
template <Action A, bool kLean, bool kComparesNow>
[[gnu::always_inline]] inline StepVerdict Checker::carry_out(const Step& step, std::uint32_t index,
                                                             Request request, Word handle, bool is_misuse) {
  const Operation& operation = operations_[step.operation];
  if (A == Action::splice && step.from == step.list) return {.skip = Skip::same_list};
  if (A == Action::map_insert) present_ = model().find_key(request.list, step.key);
  if (!kLean && allocates(A) && (A == Action::map_insert || stops_at_capacity_)) {
    if (const Skip skip = prepare_allocation(step.slot); skip != Skip::none) return {.skip = skip};
  }
  if (names_node(A)) (takes(A, Variable::at) ? call_.at : call_.node) = handle;
  call_.operation = step.operation;
  call_.action = A;
  call_.misuse = is_misuse;
  call_.list = request.list;
  call_.live = model().pool().live();
  // A random case's call is never shown, and a lean subject looks only at the action's variables.
  if (kComparesNow || takes(A, Variable::from)) call_.from = request.from;
  if (kComparesNow || takes(A, Variable::value) || allocates(A)) call_.value = step.value;
  if (kComparesNow) {
    call_.key = step.key;
    call_.noise = step.noise;
    call_.length = facts(A).model == ModelKind::pool ? call_.live : model().list(request.list).size();
  }
  if (!kLean && operation.has_requires && !subject_.admits(call_)) [[unlikely]]
    return {.skip = Skip::required};

  // In place: a copy would load the narrow fields together, and wait for their stores to retire.
  new (&outcome_) Outcome(performers_[static_cast<std::size_t>(A)](subject_, call_));
  if (!kLean && !outcome_.broken.empty() && !take_outcome()) [[unlikely]]
    return {findings_.broken(), Skip::none, false, request.node};

  reference_.free.just_released.clear();
  Deriver<kLean> deriver(expectation_, reference_);
  Answer answer{request.node, true};
  if (is_misuse) [[unlikely]] {
    // Nothing may change, whatever it answers.
  } else if constexpr (allocates(A)) {
    answer = follow_allocation<A, kLean>(operation, request, index, deriver);
  } else {
    answer = reference_.model.apply(request, deriver);
    if ((operation.has_failed | operation.has_result) &&
        !is_right_answer(operation, outcome_, answer, reference_.nodes)) [[unlikely]]
      check_answer(operation, answer);
    if (facts(A).gives_node && !answer.refused) names_[index] = {makers_[answer.node], answer.node};
  }
  if (facts(A).model == ModelKind::map) check_map_extras(answer);
  if (frees(A) && !reference_.free.just_released.empty() && reading_ < Reading::walk) {
    *is_reading_ = true;
    deriver.place_released();
    *is_reading_ = false;
  }

  if (!kComparesNow) return {{}, Skip::none, answer.refused, answer.node};
  if ((allocates(A) && is_lost_) || !is_met<kLean>()) [[unlikely]]
    check_slowly();
  if (!kLean && has_assertions_) [[unlikely]] {
    if (answer.node != kNoSlot && facts(A).gives_node) call_.node = reference_.nodes.handle(answer.node);
    check_assertions(&call_, answer.refused);
  }
  return {findings_.broken(), Skip::none, answer.refused, answer.node};
}

template <Action A, bool kLean>
[[gnu::always_inline]] inline Answer Checker::follow_allocation(const Operation& operation, Request request,
                                                                std::uint32_t index, auto& deriver) {
  if (A == Action::map_insert && present_ != kNoSlot) {
    const Answer answer = follow_duplicate(operation);
    if (!answer.refused) names_[index] = {makers_[present_], present_};
    return answer;
  }
  if (model().pool().full() || ((kLean || operation.has_failed) && outcome_.failed)) [[unlikely]]
    return follow_refusal(operation);

  Slot slot = reference_.nodes.slot_of(outcome_.result);
  const bool is_as_told = kLean || (operation.has_result && !is_allocation_unusual_);
  if (!is_as_told || slot == kNoSlot || model().pool().is_live(slot)) [[unlikely]] {
    slot = doubtful_new_node(operation, request.node);
    if (slot == kNoSlot) return {};
  }
  if (checks_reuse_) {
    if (const Slot due = reference_.free.due(slot); due != slot) [[unlikely]]
      report_reuse(slot, due);
  }
  if (!kLean && adopts_values_) request.value = subject_.read(Field::value, slot);
  const std::uint32_t place = A == Action::map_insert
                                  ? guess_place_in_bucket(subject_, reference_, request.list, slot)
                                  : model().place_for(request);
  reference_.model.allocate(request, slot, place, deriver);
  makers_[slot] = index;
  names_[index] = {index, slot};
  return {slot};
}

}  // namespace listcheck::detail
