#include "props/interrupt/order_judge.hpp"

#include <fmt/core.h>

#include "props/answer.hpp"
#include "props/interrupt/handler_calls.hpp"

namespace listcheck::detail {
namespace {

// Two calls take at most two nodes. More than that seem taken only when the state is broken anyway.
constexpr std::size_t kMostSeeminglyTaken = 3;

// One that needs no node or key, and says what it took.
bool can_fill_pool(const Operation& operation) {
  return !operation.is_left_out && allocates(operation.action) && !names_node(operation.action) &&
         operation.action != Action::map_insert && operation.has_result &&
         (operation.has_failed || operation.has_requires);
}

}  // namespace

OrderJudge::OrderJudge(Subject& subject)
    : subject_(subject),
      description_(subject.description()),
      reference_(subject),
      findings_(description_.skipped),
      walk_(subject, reference_, findings_),
      chains_(subject, reference_, ChainReader::Strangers::followed) {
  reference_.nodes.rebuild();
}

void OrderJudge::learn(const Reference& learnt) {
  reference_.reserved = learnt.reserved;
  reference_.free.null = learnt.free.null;
}

std::string OrderJudge::misfit(const Model& before, std::span<const Racer> order) {
  if (order.empty()) return misfit_of_state(before);
  const Call& call = *order.front().call;
  if (call.misuse) return misfit(before, order.subspan(1));
  const Slot present = call.action == Action::map_insert ? before.find_key(call.list, call.key) : kNoSlot;
  if (allocates(call.action) && present == kNoSlot) return misfit_of_allocation(before, order);

  Model model = before;
  NoWatcher nobody;
  Answer answer{.refused = true};
  if (present == kNoSlot) {
    answer = model.apply(request_of(call, reference_.nodes), nobody);
  } else if (description_.duplicates == Duplicates::replace) {
    model.replace_value(present,
                        description_.value_from_subject ? subject_.read(Field::value, present) : call.value);
    answer = {present};
  }
  const std::string wrong = misfit_of_answer(order.front(), answer);
  return wrong.empty() ? misfit(model, order.subspan(1)) : wrong;
}

std::string OrderJudge::misfit_of_allocation(const Model& before, std::span<const Racer> order) {
  const Racer& racer = order.front();
  const Operation& operation = operation_of(racer);
  const Pool& pool = before.pool();
  const bool refused = operation.has_failed && !racer.answer_is_lost ? racer.outcome.failed : pool.full();
  if (refused != pool.full() && !description_.skipped.has(Property::capacity)) {
    return fmt::format("{} {} with {} of {} nodes live", operation.name,
                       refused ? "refused" : "did not refuse", pool.live(), pool.capacity());
  }
  if (refused || pool.full()) return misfit(before, order.subspan(1));

  std::string first_wrong;
  for (const Slot slot : possible_new_nodes(pool, order)) {
    Request request = request_of(*racer.call, reference_.nodes);
    if (description_.value_from_subject) request.value = subject_.read(Field::value, slot);
    Model model = before;
    NoWatcher nobody;
    model.allocate(request, slot, model.place_for(request), nobody);
    std::string wrong = misfit_of_answer(racer, {slot});
    if (wrong.empty()) wrong = misfit(model, order.subspan(1));
    if (wrong.empty()) return {};
    if (first_wrong.empty()) first_wrong = std::move(wrong);
  }
  if (!first_wrong.empty()) return first_wrong;
  const NodeIndex& nodes = reference_.nodes;
  return fmt::format("{} gave {}{}", operation.name,
                     nodes.describe(racer.outcome.result, nodes.null(racer.call->list)),
                     nodes.slot_of(racer.outcome.result) != kNoSlot ? ", which is in use" : "");
}

// The one that it named. Otherwise those that now seem taken, or any, which the second call then freed.
std::vector<Slot> OrderJudge::possible_new_nodes(const Pool& pool, std::span<const Racer> order) {
  std::vector<Slot> slots;
  const auto add_if_free = [&](Slot slot) {
    if (slot != kNoSlot && !pool.is_live(slot) && std::find(slots.begin(), slots.end(), slot) == slots.end())
      slots.push_back(slot);
  };
  const Racer& racer = order.front();
  const bool is_supplied = description_.free == FreeKind::caller;
  if (is_supplied || (operation_of(racer).has_result && !racer.answer_is_lost &&
                      !description_.skipped.has(Property::result))) {
    add_if_free(reference_.nodes.slot_of(is_supplied ? racer.call->node : racer.outcome.result));
    return slots;
  }

  std::vector<bool> seems_taken(pool.capacity(), keeps_free_order(description_));
  if (keeps_free_order(description_)) {
    for (const Slot slot : chains_.free_nodes().nodes) seems_taken[slot] = false;
  }
  const bool shows_lists =
      description_.has(Field::entry) || (description_.has(Field::head) && description_.has(Field::next));
  for (std::uint32_t list = 0; shows_lists && list < description_.lists; ++list) {
    for (const Slot slot : chains_.list(list).nodes) seems_taken[slot] = true;
  }
  for (std::uint32_t slot = 0; slot < pool.capacity() && slots.size() < kMostSeeminglyTaken; ++slot) {
    if (seems_taken[slot] || subject_.read(Field::used, slot) != 0) add_if_free(slot);
  }
  for (const Racer& each : order) add_if_free(reference_.nodes.slot_of(each.outcome.result));
  add_if_free(pool.lowest_free());
  return slots;
}

std::string OrderJudge::misfit_of_answer(const Racer& racer, Answer answer) const {
  if (racer.answer_is_lost || description_.skipped.has(Property::result)) return {};
  const Operation& operation = operation_of(racer);
  if (is_right_answer(operation, racer.outcome, answer, reference_.nodes)) return {};
  return fmt::format("the answer of {}: {}", operation.name,
                     wrong_answer(operation, racer.outcome, answer, reference_.nodes, racer.call->list));
}

std::string OrderJudge::misfit_of_state(const Model& model) {
  reference_.model = model;
  findings_.clear();
  walk_.check();
  if (!findings_.list().empty()) return findings_.list().front().message;
  // `ensures` speaks of one call alone, so this asks for the invariants only.
  const Call any{.operation = static_cast<std::uint32_t>(description_.operations.size()), .misuse = true};
  if (!description_.watched.has(Property::assertion) || subject_.assertions_hold(&any, false, *this))
    return {};
  return subject_.explain(Property::assertion);
}

std::string OrderJudge::misfit_of_free_nodes() {
  const std::vector<Operation>& operations = description_.operations;
  const auto filler = std::find_if(operations.begin(), operations.end(), can_fill_pool);
  const PropertySet needed{Property::capacity, Property::ownership, Property::result};
  if (description_.free != FreeKind::unknown || filler == operations.end() ||
      !(description_.skipped & needed).empty())
    return {};

  Model& model = reference_.model;
  const NodeIndex& nodes = reference_.nodes;
  Call call{.operation = static_cast<std::uint32_t>(filler - operations.begin()), .action = filler->action};
  for (NoWatcher nobody; !model.pool().full();) {
    call.live = live();
    call.length = length(0);
    if (filler->has_requires && !subject_.admits(call)) break;
    const Outcome outcome = subject_.apply(call);
    if (!outcome.broken.empty())
      return fmt::format("in a later {}, {}", filler->name, subject_.explain(outcome.broken.first()));
    if (outcome.failed)
      return fmt::format("a later {} refuses with {} of {} nodes live", filler->name, live(),
                         description_.capacity);
    const Slot slot = nodes.slot_of(outcome.result);
    if (slot == kNoSlot || is_live(slot))
      return fmt::format("a later {} gives {}, which is not free", filler->name,
                         nodes.describe(outcome.result, nodes.null(0)));
    model.allocate({call.action}, slot, 0, nobody);
  }
  return {};
}

}  // namespace listcheck::detail
