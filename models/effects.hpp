// What the built-in operations do to a model.
#pragma once

#include <algorithm>
#include <listcheck/detail/built_ins.hpp>

#include "models/transition.hpp"

namespace listcheck::detail {

// The words in which built_ins.inc writes effects. Places are in `list`, unless they say otherwise.
template <class Choices, class Listener>
class Transition::Effects {
 public:
  Effects(Transition& transition, const Request& request, Choices& chooser, Listener tell)
      : transition_(transition),
        subject_(transition.subject_),
        model_(transition.model_),
        request_(request),
        chooser_(chooser),
        tell_(tell) {}

  [[gnu::always_inline]] Answer apply(const Signature& signature, const Operation& operation) {
    if (signature.row != kOwnRow) kind_ = kBuiltIns[signature.row].model;
    if (signature.allocates()) {
      if (const std::optional<Answer> answer = make_room(signature)) return *answer;
    }
    switch (signature.row) {
#define LISTCHECK_ROW(name, model, growth, gives, taken, ...) \
  case row_of(ModelKind::model, #name):                       \
    return __VA_ARGS__;
#define LISTCHECK_TOO LISTCHECK_ROW
#include <listcheck/detail/built_ins.inc>
      default: return transition_.commit_own(operation, request_, chooser_);
    }
  }

 private:
  template <class, class>
  friend class Effects;

  std::uint32_t list() const { return request_.list(); }
  std::uint32_t list_count() const { return subject_.lists; }
  [[gnu::always_inline]] std::uint32_t length() const { return model_.list(list()).size(); }
  Slot node() const { return request_.slot(Variable::node); }
  Slot at() const { return request_.slot(Variable::at); }
  // In its own list.
  [[gnu::always_inline]] std::uint32_t place_of(Slot slot) const { return model_.place_of(slot); }
  [[gnu::always_inline]] Slot with_value() const { return model_.find_value(list(), request_.value()); }
  [[gnu::always_inline]] Slot with_key() const { return model_.find_key(list(), request_.key()); }
  std::uint32_t position() const { return static_cast<std::uint32_t>(request_.position()); }
  [[gnu::always_inline]] std::uint32_t meant(std::uint32_t position) {
    return subject_.any_order && length() != 0 ? chooser_.place_meant(position) : position;
  }
  Slot item() { return model_.list(0)[meant(position())]; }
  [[gnu::always_inline]] Answer insert_at(std::uint32_t place) { return insert_between(place, place); }
  [[gnu::always_inline]] Answer insert_anywhere() { return insert_between(0, length()); }
  static Answer found(Slot slot) { return {slot, slot == kNoSlot}; }
  static Answer any_answer() { return {.is_open = true}; }
  static Answer destroying(Answer answer) {
    answer.destroys = !answer.refused;
    return answer;
  }
  Answer giving_value(Answer answer) const {
    if (!answer.refused) answer.number = model_.pool()[answer.node].value;
    return answer;
  }
  Answer giving_position(Answer answer) const {
    if (!answer.refused) answer.number = place_of(answer.node);
    return answer;
  }
  bool goes_before(Word value, Word other) const {
    return subject_.order == Order::ascending ? value < other : value > other;
  }

  // Gives the answer of an insertion that is to take no node.
  [[gnu::always_inline]] std::optional<Answer> make_room(const Signature& operation) {
    constexpr Answer kRefusal{.refused = true};
    if (const Slot present = operation.takes(Variable::key) ? with_key() : kNoSlot; present != kNoSlot) {
      if (subject_.duplicates != Duplicates::replace) return kRefusal;
      const Word value = request_.value();
      model_.set_value(present, subject_.value_from_subject ? chooser_.value_of(present, value) : value,
                       tell_);
      return Answer{present};
    }
    const bool is_full = model_.pool().full();
    // Only a Recorder hears of a drop.
    if constexpr (!std::is_same_v<Listener, Model::Recorder>)
      return is_full || chooser_.refuses() ? std::optional(kRefusal) : std::nullopt;
    const bool drops_any = subject_.when_full == WhenFull::drop_any;
    if (is_full && (subject_.when_full < WhenFull::drop_front || (!drops_any && length() == 0)))
      return kRefusal;
    if (operation.row != kOwnRow && chooser_.refuses()) return kRefusal;
    if (!is_full) return std::nullopt;
    return Effects<Chooser, Model::Recorder>(transition_, request_, chooser_, {model_}).drop();
  }

  [[gnu::noinline]] std::optional<Answer> drop() {
    const Answer dropped =
        subject_.when_full == WhenFull::drop_any
            ? free_node(chooser_.dropped_node())
            : free_at(meant(subject_.when_full == WhenFull::drop_front ? 0 : length() - 1));
    return dropped.refused ? std::optional(Answer{.is_new = true}) : std::nullopt;
  }

  [[gnu::always_inline]] Answer insert_between(std::uint32_t first, std::uint32_t last) {
    const Slot slot = chooser_.new_node(list(), last);
    if (slot == kNoSlot) return {.is_new = true};
    const Word value = request_.value();
    model_.take(slot, {subject_.value_from_subject ? chooser_.value_of(slot, value) : value, request_.key()},
                request_.step, tell_);
    if (kind_ != ModelKind::pool)
      model_.link(list(), first == last ? first : chooser_.place_of(list(), slot, first, last), slot, tell_);
    return {.node = slot, .is_new = true};
  }

  [[gnu::always_inline]] Answer insert_in_order() {
    const Sequence& members = model_.list(list());
    const auto first_where = [&](auto matches) {
      const auto holds = [&](Slot slot) { return matches(model_.pool()[slot].value); };
      return static_cast<std::uint32_t>(std::find_if(members.begin(), members.end(), holds) -
                                        members.begin());
    };
    const Word value = request_.value();
    const auto before_equals = [&] {
      return first_where([&](Word held) { return !goes_before(held, value); });
    };
    const auto after_equals = [&] {
      return first_where([&](Word held) { return goes_before(value, held); });
    };
    if (subject_.ties == Ties::any) return insert_between(before_equals(), after_equals());
    return insert_at(subject_.ties == Ties::before ? before_equals() : after_equals());
  }

  // Refuses beyond the end.
  [[gnu::always_inline]] Answer free_at(std::uint32_t place) {
    if (place >= length()) return {.refused = true};
    const Slot slot = model_.unlink(list(), place, tell_);
    model_.release(slot, tell_);
    return {slot};
  }

  // Refuses kNoSlot.
  [[gnu::always_inline]] Answer free_node(Slot slot) {
    if (slot == kNoSlot) return {.refused = true};
    if (kind_ != ModelKind::pool) model_.unlink(model_.list_of(slot), place_of(slot), tell_);
    model_.release(slot, tell_);
    return {slot};
  }

  // Says whether there was any.
  bool free_where(std::uint32_t first_list, std::uint32_t end_list, auto matches) {
    const std::uint32_t before = model_.pool().live();
    for (std::uint32_t list = first_list; list < end_list; ++list) {
      for (std::uint32_t place = model_.list(list).size(); place-- > 0;) {
        if (matches(model_.list(list)[place])) model_.release(model_.unlink(list, place));
      }
    }
    return model_.pool().live() != before;
  }

  Answer free_all(std::uint32_t first_list, std::uint32_t end_list) {
    const bool was_empty = !free_where(first_list, end_list, [](Slot) { return true; });
    return {.refused = was_empty, .is_open = was_empty};
  }

  Answer free_equal(std::uint32_t first_list, std::uint32_t end_list) {
    const auto is_equal = [&](Slot slot) { return model_.pool()[slot].value == request_.value(); };
    return {.refused = !free_where(first_list, end_list, is_equal)};
  }

  Answer move_to(std::uint32_t place) {
    const std::uint32_t old_place = place_of(node());
    model_.unlink(request_.from(), old_place);
    model_.link(list(), request_.from() == list() && old_place < place ? place - 1 : place, node());
    return {node()};
  }

  Answer move_rest(std::uint32_t place_in_from, std::uint32_t place) {
    const std::uint32_t count = model_.list(request_.from()).size() - place_in_from;
    for (std::uint32_t moved = 0; moved < count; ++moved)
      model_.link(list(), place + moved, model_.unlink(request_.from(), place_in_from));
    return {.refused = count == 0, .is_open = count == 0};
  }

  Answer swap_nodes() {
    const std::uint32_t from = request_.from(), here = place_of(node()), there = place_of(at());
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

  Answer swap_lists() {
    const Sequence& members = model_.list(list());
    const bool are_empty = members.empty() && model_.list(request_.from()).empty();
    transition_.scratch_.assign(members.begin(), members.end());
    model_.assign(list(), model_.list(request_.from()));
    model_.assign(request_.from(), transition_.scratch_);
    return {.refused = are_empty, .is_open = are_empty};
  }

  Answer reorder(auto edit) {
    const Sequence& members = model_.list(list());
    transition_.scratch_.assign(members.begin(), members.end());
    edit(transition_.scratch_);
    model_.assign(list(), transition_.scratch_);
    return {.refused = transition_.scratch_.empty(), .is_open = transition_.scratch_.size() < 2};
  }

  void sort_by_value(std::vector<Slot>& nodes) {
    if (subject_.ties == Ties::any) {
      // A stable sort of the subject's own order keeps its choices, and nothing else.
      const std::span<const Slot> found = chooser_.order_of(list());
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

  Answer reverse() {
    return reorder([](std::vector<Slot>& nodes) { std::reverse(nodes.begin(), nodes.end()); });
  }

  Answer sort() {
    return reorder([this](std::vector<Slot>& nodes) { sort_by_value(nodes); });
  }

  Answer set_value(Slot slot) {
    model_.set_value(slot, request_.value());
    return {slot};
  }

  Slot least() const {
    const Sequence& items = model_.list(0);
    const auto is_less = [&](Slot one, Slot other) {
      return model_.pool()[one].value < model_.pool()[other].value;
    };
    return items.empty() ? kNoSlot : *std::min_element(items.begin(), items.end(), is_less);
  }

  Slot greatest() const {
    const Sequence& items = model_.list(0);
    const auto is_greater = [&](Slot one, Slot other) {
      return model_.pool()[one].value > model_.pool()[other].value;
    };
    return items.empty() ? kNoSlot : *std::min_element(items.begin(), items.end(), is_greater);
  }

  // The chooser judges the answer, since the subject is free to give any that keeps its promises. `resized`
  // is kNoSlot for a new block.
  Answer grant(Slot resized) {
    const Word size = request_.size() + subject_.arena.least_size;
    const std::optional<Word> address = chooser_.address_for(size, resized);
    if (!address) return {.node = resized, .refused = true, .is_open = true};
    const Slot slot = resized == kNoSlot ? model_.pool().lowest_free() : model_.unlink(0, place_of(resized));
    if (resized == kNoSlot) model_.take(slot, {}, request_.step);
    model_.place_block(slot, {*address, size});
    return {.node = slot, .is_open = true, .is_new = resized == kNoSlot};
  }

  Answer visit_list() {
    transition_.visits_.assign(model_.list(list()).begin(), model_.list(list()).end());
    return {};
  }

  Answer visit_all() {
    transition_.visits_.clear();
    for (std::uint32_t index = 0; index < model_.pool().live(); ++index)
      transition_.visits_.push_back(model_.pool().live_node(index));
    return {};
  }

  Transition& transition_;
  const SubjectSpec& subject_;
  Model& model_;
  const Request& request_;
  Choices& chooser_;
  ModelKind kind_ = subject_.model;
  Listener tell_;  // of the words that make, free or revalue one node
};

template <class Choices, class Listener>
[[gnu::always_inline]] inline Answer Transition::apply(const Signature& signature, const Operation& operation,
                                                       const Request& request, Choices& chooser,
                                                       Listener tell) {
  model_.forget_changes();
  if (request.misuse == Misuse::none) [[likely]]
    return Effects<Choices, Listener>(*this, request, chooser, tell).apply(signature, operation);
  return {
      request.slot(request.misuse == Misuse::live_node ? operation.nodes.back() : operation.nodes.front()),
      true};
}

}  // namespace listcheck::detail
