#include "models/transition.hpp"

#include <listcheck/detail/built_ins.hpp>

#include "models/draft.hpp"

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

// Gives the answer of an insertion that is to take no node.
[[gnu::always_inline]] inline std::optional<Answer> Transition::make_room(const Operation& operation) {
  constexpr Answer kRefusal{.refused = true};
  if (const Slot present = operation.takes(Variable::key) ? with_key() : kNoSlot; present != kNoSlot) {
    if (subject_.duplicates != Duplicates::replace) return kRefusal;
    const Word value = request_->value();
    model_.set_value(present, subject_.value_from_subject ? chooser_->value_of(present, value) : value);
    return Answer{present};
  }
  const bool is_full = model_.pool().full();
  const bool drops_any = subject_.when_full == WhenFull::drop_any;
  if (is_full && (subject_.when_full < WhenFull::drop_front || (!drops_any && length() == 0)))
    return kRefusal;
  if (operation.row != kOwnRow && chooser_->refuses()) return kRefusal;
  if (!is_full) return std::nullopt;
  const Answer drop = drops_any
                          ? free_node(chooser_->dropped_node())
                          : free_at(meant(subject_.when_full == WhenFull::drop_front ? 0 : length() - 1));
  return drop.refused ? std::optional(Answer{.is_new = true}) : std::nullopt;
}

[[gnu::always_inline]] inline Answer Transition::insert_between(std::uint32_t first, std::uint32_t last) {
  const Slot slot = chooser_->new_node(list(), last);
  if (slot == kNoSlot) return {.is_new = true};
  const Word value = request_->value();
  model_.take(slot, {subject_.value_from_subject ? chooser_->value_of(slot, value) : value, request_->key()},
              request_->step);
  if (subject_.model != ModelKind::pool)
    model_.link(list(), first == last ? first : chooser_->place_of(list(), slot, first, last), slot);
  return {.node = slot, .is_new = true};
}

Answer Transition::insert_in_order() {
  const Sequence& members = model_.list(list());
  const auto first_where = [&](auto matches) {
    const auto holds = [&](Slot slot) { return matches(model_.pool()[slot].value); };
    return static_cast<std::uint32_t>(std::find_if(members.begin(), members.end(), holds) - members.begin());
  };
  const Word value = request_->value();
  const auto before_equals = [&] {
    return first_where([&](Word held) { return !goes_before(held, value); });
  };
  const auto after_equals = [&] { return first_where([&](Word held) { return goes_before(value, held); }); };
  if (subject_.ties == Ties::any) return insert_between(before_equals(), after_equals());
  return insert_at(subject_.ties == Ties::before ? before_equals() : after_equals());
}

[[gnu::always_inline]] inline Answer Transition::free_at(std::uint32_t place) {
  if (place >= length()) return {.refused = true};
  const Slot slot = model_.unlink(list(), place);
  model_.release(slot);
  return {slot};
}

Answer Transition::free_node(Slot slot) {
  if (slot == kNoSlot) return {.refused = true};
  if (subject_.model != ModelKind::pool) model_.unlink(model_.list_of(slot), place_of(slot));
  model_.release(slot);
  return {slot};
}

// Says whether there was any.
bool Transition::free_where(std::uint32_t first_list, std::uint32_t end_list, auto matches) {
  const std::uint32_t before = model_.pool().live();
  for (std::uint32_t list = first_list; list < end_list; ++list) {
    for (std::uint32_t place = model_.list(list).size(); place-- > 0;) {
      if (matches(model_.list(list)[place])) model_.release(model_.unlink(list, place));
    }
  }
  return model_.pool().live() != before;
}

Answer Transition::free_all(std::uint32_t first_list, std::uint32_t end_list) {
  const bool was_empty = !free_where(first_list, end_list, [](Slot) { return true; });
  return {.refused = was_empty, .is_open = was_empty};
}

Answer Transition::free_equal(std::uint32_t first_list, std::uint32_t end_list) {
  const auto is_equal = [&](Slot slot) { return model_.pool()[slot].value == request_->value(); };
  return {.refused = !free_where(first_list, end_list, is_equal)};
}

Answer Transition::move_to(std::uint32_t place) {
  const std::uint32_t old_place = place_of(node());
  model_.unlink(request_->from(), old_place);
  model_.link(list(), request_->from() == list() && old_place < place ? place - 1 : place, node());
  return {node()};
}

Answer Transition::move_rest(std::uint32_t place_in_from, std::uint32_t place) {
  const std::uint32_t count = model_.list(request_->from()).size() - place_in_from;
  for (std::uint32_t moved = 0; moved < count; ++moved)
    model_.link(list(), place + moved, model_.unlink(request_->from(), place_in_from));
  return {.refused = count == 0, .is_open = count == 0};
}

Answer Transition::swap_nodes() {
  const std::uint32_t from = request_->from(), here = place_of(node()), there = place_of(at());
  model_.unlink(from, here);
  // Within one list, the gap has moved what lies behind it.
  model_.unlink(list(), from == list() && here < there ? there - 1 : there);
  if (from == list() && there < here) {
    model_.link(list(), there, node());
    model_.link(from, here, at());
  } else {
    model_.link(from, here, at());
    model_.link(list(), there, node());
  }
  return {node()};
}

Answer Transition::swap_lists() {
  const Sequence& members = model_.list(list());
  const bool are_empty = members.empty() && model_.list(request_->from()).empty();
  scratch_.assign(members.begin(), members.end());
  model_.assign(list(), model_.list(request_->from()));
  model_.assign(request_->from(), scratch_);
  return {.refused = are_empty, .is_open = are_empty};
}

Answer Transition::reorder(auto edit) {
  const Sequence& members = model_.list(list());
  scratch_.assign(members.begin(), members.end());
  edit(scratch_);
  model_.assign(list(), scratch_);
  return {.refused = scratch_.empty(), .is_open = scratch_.size() < 2};
}

void Transition::sort_by_value(std::vector<Slot>& nodes) {
  if (subject_.ties == Ties::any) {
    // A stable sort of the subject's own order keeps its choices, and nothing else.
    const std::span<const Slot> found = chooser_->order_of(list());
    const auto is_member = [&](Slot slot) {
      return model_.pool().is_live(slot) && model_.list_of(slot) == list();
    };
    if (found.size() == nodes.size() && std::all_of(found.begin(), found.end(), is_member))
      nodes.assign(found.begin(), found.end());
  }
  std::stable_sort(nodes.begin(), nodes.end(), [&](Slot one, Slot other) {
    return goes_before(model_.pool()[one].value, model_.pool()[other].value);
  });
}

Answer Transition::reverse() {
  return reorder([](std::vector<Slot>& nodes) { std::reverse(nodes.begin(), nodes.end()); });
}

Answer Transition::sort() {
  return reorder([this](std::vector<Slot>& nodes) { sort_by_value(nodes); });
}

Answer Transition::set_value(Slot slot) {
  model_.set_value(slot, request_->value());
  return {slot};
}

Slot Transition::least() const {
  const Sequence& items = model_.list(0);
  const auto is_less = [&](Slot one, Slot other) {
    return model_.pool()[one].value < model_.pool()[other].value;
  };
  return items.empty() ? kNoSlot : *std::min_element(items.begin(), items.end(), is_less);
}

Slot Transition::greatest() const {
  const Sequence& items = model_.list(0);
  const auto is_greater = [&](Slot one, Slot other) {
    return model_.pool()[one].value > model_.pool()[other].value;
  };
  return items.empty() ? kNoSlot : *std::min_element(items.begin(), items.end(), is_greater);
}

// The chooser judges the answer, since the subject is free to give any that keeps its promises.
Answer Transition::grant(Slot resized) {
  const Word size = request_->size() + subject_.arena.least_size;
  const std::optional<Word> address = chooser_->address_for(size, resized);
  if (!address) return {.node = resized, .refused = true, .is_open = true};
  const Slot slot = resized == kNoSlot ? model_.pool().lowest_free() : model_.unlink(0, place_of(resized));
  if (resized == kNoSlot) model_.take(slot, {}, request_->step);
  model_.place_block(slot, {*address, size});
  return {.node = slot, .is_open = true, .is_new = resized == kNoSlot};
}

Answer Transition::visit_list() {
  visits_.assign(model_.list(list()).begin(), model_.list(list()).end());
  return {};
}

Answer Transition::visit_all() {
  visits_.clear();
  for (std::uint32_t index = 0; index < model_.pool().live(); ++index)
    visits_.push_back(model_.pool().live_node(index));
  return {};
}

Answer Transition::apply(const Operation& operation, const Request& request, Chooser& chooser) {
  request_ = &request;
  chooser_ = &chooser;
  model_.forget_changes();
  if (request.misuse != Misuse::none)
    return {
        request.slot(request.misuse == Misuse::live_node ? operation.nodes.back() : operation.nodes.front()),
        true};
  if (operation.allocates()) {
    if (const std::optional<Answer> answer = make_room(operation)) return *answer;
  }
  switch (operation.row) {
#define LISTCHECK_ROW(name, model, growth, gives, taken, ...) \
  case row_of(ModelKind::model, #name):                       \
    return __VA_ARGS__;
#define LISTCHECK_TOO LISTCHECK_ROW
#include <listcheck/detail/built_ins.inc>
    default: return draft_->commit(operation, request, chooser, visits_);
  }
}

}  // namespace listcheck::detail
