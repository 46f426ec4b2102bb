// The three reference models. `pool` is the Pool alone. `lists` puts each live node in one sequence.
// `map` does the same with a sequence per bucket, whose order it adopts from the subject.
#pragma once

#include <listcheck/detail/description.hpp>

#include <listcheck/detail/actions.hpp>
#include "models/pool.hpp"
#include "models/sequence.hpp"

namespace listcheck::detail {

// An operation in the model's terms.
struct Request {
  Action action = Action::push_front;
  Slot node = kNoSlot;     // `node` or `at`
  std::uint32_t list = 0;  // for a map, the key's bucket
  std::uint32_t from = 0;
  Word value = 0;
  Word key = 0;
};

// What an operation that allocates nothing should say.
struct Answer {
  Slot node = kNoSlot;
  bool refused = false;  // empty, or not found
};

// Told of each edit after it is made, so that what is derived from the model can follow it.
template <class W>
concept Watcher = requires(W watcher, Slot slot, std::uint32_t list, std::uint32_t place) {
  watcher.taken(slot, Pool::Contents{});
  watcher.released(slot);
  watcher.entered(list, place, slot);
  watcher.left(list, place);
};

struct NoWatcher {
  void taken(Slot, Pool::Contents) {}
  void released(Slot) {}
  void entered(std::uint32_t, std::uint32_t, Slot) {}
  void left(std::uint32_t, std::uint32_t) {}
};

class Model {
 public:
  explicit Model(const Description& subject)
      : pool_(subject.capacity),
        lists_(subject.lists),
        list_of_(subject.capacity, 0),
        kind_(subject.model),
        order_(subject.order),
        ties_(subject.ties) {}

  void clear() {
    pool_.clear();
    for (Sequence& list : lists_) list.clear();
  }

  const Pool& pool() const { return pool_; }
  const Sequence& list(std::uint32_t index) const { return lists_[index]; }
  std::uint32_t length(std::uint32_t list) const {
    return kind_ == ModelKind::pool ? pool_.live() : lists_[list].size();
  }
  // For a free node, the list that it was last in.
  std::uint32_t list_of(Slot slot) const { return list_of_[slot]; }

  Slot find_value(std::uint32_t list, Word value) const {
    return first_in(list, [&](Slot slot) { return pool_[slot].value == value; });
  }

  Slot find_key(std::uint32_t bucket, Word key) const {
    return first_in(bucket, [&](Slot slot) { return pool_[slot].key == key; });
  }

  // Where an allocating request puts its node.
  [[gnu::always_inline]] std::uint32_t place_for(const Request& request) const {
    const Sequence& list = lists_[request.list];
    switch (request.action) {
      case Action::push_back: return list.size();
      case Action::insert_before: return list.place_of(request.node);
      case Action::insert_after: return list.place_of(request.node) + 1;
      case Action::insert_sorted: return sorted_place(list, request.value);
      default: return 0;
    }
  }

  // Adopts the free node that the subject chose.
  [[gnu::always_inline]] void allocate(const Request& request, Slot slot, std::uint32_t place,
                                       Watcher auto& watcher) {
    pool_.take(slot, {request.value, request.key});
    watcher.taken(slot, {request.value, request.key});
    if (request.action != Action::alloc) link(request.list, place, slot, watcher);
  }

  void replace_value(Slot slot, Word value) { pool_.set_value(slot, value); }

  // Where order is free, the model takes the subject's. `order` has the same members.
  void reorder(std::uint32_t list, std::span<const Slot> order) { lists_[list].assign(order); }

  // Every operation that allocates nothing.
  [[gnu::always_inline]] Answer apply(const Request& request, Watcher auto& watcher) {
    const std::uint32_t list = request.list;
    const Sequence& members = lists_[list];
    const auto holds_value = [&](Slot slot) { return pool_[slot].value == request.value; };
    const auto always = [](Slot) { return true; };
    switch (request.action) {
      case Action::remove: return {remove_at(list, members.place_of(request.node), watcher)};
      case Action::free: release(request.node, watcher); return {request.node};
      case Action::pop_front: return answer(members.empty() ? kNoSlot : remove_at(list, 0, watcher));
      case Action::pop_back:
        return answer(members.empty() ? kNoSlot : remove_at(list, members.size() - 1, watcher));
      case Action::clear: return {.refused = !remove_where(list, always, watcher)};
      case Action::remove_if: return {.refused = !remove_where(list, holds_value, watcher)};
      case Action::move_front:
      case Action::move_back: move(request, watcher); return {request.node};
      case Action::splice: return {.refused = !splice(request.from, list, watcher)};
      case Action::find: return answer(find_value(list, request.value));
      case Action::map_find: return answer(find_key(list, request.key));
      case Action::map_remove:
      case Action::map_destroy: return answer(remove_key(list, request.key, watcher));
      case Action::map_remove_if: return {.refused = !remove_everywhere(holds_value, watcher)};
      case Action::map_clear: return {.refused = !remove_everywhere(always, watcher)};
      default: return {};
    }
  }

 private:
  static Answer answer(Slot slot) { return {slot, slot == kNoSlot}; }

  Slot first_in(std::uint32_t list, auto matches) const {
    const Slot* found = std::find_if(lists_[list].begin(), lists_[list].end(), matches);
    return found == lists_[list].end() ? kNoSlot : *found;
  }

  std::uint32_t sorted_place(const Sequence& list, Word value) const {
    const auto comes_later = [&](Slot slot) {
      const Word other = pool_[slot].value;
      if (other == value) return ties_ == Ties::before;
      return order_ == Order::ascending ? other > value : other < value;
    };
    return static_cast<std::uint32_t>(std::find_if(list.begin(), list.end(), comes_later) - list.begin());
  }

  [[gnu::always_inline]] void link(std::uint32_t list, std::uint32_t place, Slot slot,
                                   Watcher auto& watcher) {
    lists_[list].insert(place, slot);
    list_of_[slot] = static_cast<std::uint16_t>(list);
    watcher.entered(list, place, slot);
  }

  [[gnu::always_inline]] Slot unlink(std::uint32_t list, std::uint32_t place, Watcher auto& watcher) {
    const Slot slot = lists_[list][place];
    lists_[list].erase(place);
    watcher.left(list, place);
    return slot;
  }

  [[gnu::always_inline]] void release(Slot slot, Watcher auto& watcher) {
    pool_.release(slot);
    watcher.released(slot);
  }

  [[gnu::always_inline]] Slot remove_at(std::uint32_t list, std::uint32_t place, Watcher auto& watcher) {
    const Slot slot = unlink(list, place, watcher);
    release(slot, watcher);
    return slot;
  }

  Slot remove_key(std::uint32_t bucket, Word key, Watcher auto& watcher) {
    const Slot slot = find_key(bucket, key);
    return slot == kNoSlot ? kNoSlot : remove_at(bucket, lists_[bucket].place_of(slot), watcher);
  }

  // These three say whether there was anything to do.
  bool remove_where(std::uint32_t list, auto matches, Watcher auto& watcher) {
    const std::uint32_t before = pool_.live();
    for (std::uint32_t place = lists_[list].size(); place-- > 0;) {
      if (matches(lists_[list][place])) remove_at(list, place, watcher);
    }
    return pool_.live() != before;
  }

  bool remove_everywhere(auto matches, Watcher auto& watcher) {
    bool any = false;
    for (std::uint32_t list = 0; list < lists_.size(); ++list) any |= remove_where(list, matches, watcher);
    return any;
  }

  bool splice(std::uint32_t from, std::uint32_t list, Watcher auto& watcher) {
    const std::uint32_t count = lists_[from].size();
    for (std::uint32_t i = 0; i < count; ++i) {
      const Slot slot = unlink(from, 0, watcher);
      link(list, lists_[list].size(), slot, watcher);
    }
    return count != 0;
  }

  void move(const Request& request, Watcher auto& watcher) {
    unlink(request.from, lists_[request.from].place_of(request.node), watcher);
    const std::uint32_t place = request.action == Action::move_front ? 0 : lists_[request.list].size();
    link(request.list, place, request.node, watcher);
  }

  Pool pool_;
  boost::container::vector<Sequence> lists_;
  boost::container::vector<std::uint16_t> list_of_;
  ModelKind kind_;
  Order order_;
  Ties ties_;
};

}  // namespace listcheck::detail
