#include "models/transition.hpp"

#include "models/draft.hpp"
#include "models/effects.hpp"

namespace listcheck::detail {

Transition::Transition(const SubjectSpec& subject, Model& model) : subject_(subject), model_(model) {}

Transition::~Transition() = default;

Skip Transition::check_insertion(const Operation& operation, Request& request) const {
  if (subject_.free == FreeKind::caller) {
    const Skip skip = supply_nodes(operation, request);
    if (skip != Skip::none || request.misuse == Misuse::live_node) return skip;
  }
  if (operation.takes(Variable::key) && model_.find_key(request.list(), request.key()) != kNoSlot)
    return subject_.duplicates == Duplicates::never_tried ? Skip::key_present : Skip::none;
  if (!model_.pool().full()) return Skip::none;
  if (subject_.stops_at_capacity()) return Skip::at_capacity;
  if (subject_.when_full == WhenFull::refuse) return Skip::none;
  if (operation.effect) return Skip::at_capacity;
  if (!operation.names_node() || request.misuse != Misuse::none) return Skip::none;
  const Sequence& members = model_.list(request.list());
  const Slot end = subject_.when_full == WhenFull::drop_front ? members.front() : members.back();
  const bool is_at_risk = subject_.when_full == WhenFull::drop_any || request.slot(Variable::at) == end;
  return is_at_risk ? Skip::would_be_dropped : Skip::none;
}

Skip Transition::supply_nodes(const Operation& operation, Request& request) const {
  const Pool& pool = model_.pool();
  const auto is_spoken_for = [&](std::uint32_t slot) {
    return std::any_of(operation.nodes.begin(), operation.nodes.end(),
                       [&](const Parameter& each) { return request[each] == slot; });
  };
  for (const Parameter& parameter : operation.new_nodes()) {
    if (request[parameter] == kNoSlot) {
      std::uint32_t slot = pool.lowest_free();
      while (slot < pool.capacity() && (pool.is_live(slot) || is_spoken_for(slot))) ++slot;
      if (slot >= pool.capacity()) return Skip::nothing_to_supply;
      request[parameter] = slot;
    } else if (const Slot slot = request.slot(parameter); pool.is_live(slot)) {
      const bool is_there = model_.list_of(slot) == request.list() && pool[slot].key == request.key();
      if (!is_there || !operation.survives(Misuse::live_node) || request.misuse != Misuse::none)
        return Skip::nothing_to_supply;
      request.misuse = Misuse::live_node;
    }
  }
  return Skip::none;
}

Skip Transition::check_partners(const Operation& operation, const Request& request) const {
  for (const Parameter& parameter : operation.parameters) {
    if (parameter.partner == kNoVariable) continue;
    if (parameter.kind == ParameterKind::list) {
      if (request[parameter] == request[parameter.partner]) return Skip::same_list;
    } else if (request.misuse == Misuse::none) {
      const Slot first = request.slot(parameter.partner), last = request.slot(parameter);
      if (model_.list_of(first) != model_.list_of(last) || model_.place_of(last) < model_.place_of(first))
        return Skip::backward_range;
    }
  }
  for (auto one = operation.nodes.begin(); one != operation.nodes.end(); ++one) {
    for (auto other = operation.nodes.begin(); other != one; ++other) {
      if (request[*one] == request[*other] && one->partner != other->variable) return Skip::same_node;
    }
  }
  return Skip::none;
}

Skip Transition::check_positions(const Operation& operation, const Request& request) const {
  const auto is_past_the_end = [&](const Parameter& parameter) {
    return parameter.kind == ParameterKind::position &&
           request[parameter] >= position_count(operation, model_, subject_);
  };
  return std::any_of(operation.plain.begin(), operation.plain.end(), is_past_the_end) ? Skip::no_position
                                                                                      : Skip::none;
}

Skip Transition::prepare_own(const Operation& operation, const Request& request) {
  if (!draft_) draft_ = std::make_unique<Draft>(subject_, model_);
  if (operation.precondition && !draft_->admits(operation, request)) return Skip::required;
  const bool is_refused = operation.allocates() && model_.pool().full();
  if (!operation.effect || request.misuse != Misuse::none || is_refused) return Skip::none;
  return draft_->run_effect(operation, request) ? Skip::none : Skip::at_capacity;
}

Answer Transition::apply(const Operation& operation, const Request& request, Chooser& chooser) {
  return apply(operation, operation, request, chooser, Model::Recorder{model_});
}

Answer Transition::commit_own(const Operation& operation, const Request& request, Chooser& chooser) {
  return draft_->commit(operation, request, chooser, visits_);
}

}  // namespace listcheck::detail
