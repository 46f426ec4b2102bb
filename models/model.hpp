// What a subject should hold. `pool` is the Pool alone. `lists` puts each live node in one sequence. `map`
// does the same with a sequence per bucket, whose order it adopts from the subject. `sequence` is one list
// and `table` a map, but no subject sees their slots. `allocator` is one list of blocks, by address.
//
// How that shows in memory is not the model's business: it only lists its changes, for whatever is derived
// from it.
#pragma once

#include <listcheck/detail/subject.hpp>

#include "models/key_index.hpp"
#include "models/pool.hpp"
#include "models/sequence.hpp"
#include "models/step.hpp"

namespace listcheck::detail {

struct Change {
  enum class Kind : std::uint16_t { taken, released, revalued, entered, left, reordered };

  Kind kind;
  Slot slot = kNoSlot;
  // The rest is for a change to a list.
  std::uint32_t list = 0;
  std::uint32_t place = 0;
  std::uint32_t length = 0;  // of the list, while the node was not in it or before it was reordered
  // The neighbours. Beyond an end, each is some slot of the pool.
  Slot before = 0;
  Slot after = 0;
};

class Model {
 public:
  explicit Model(const SubjectSpec& subject)
      : pool_(subject.capacity),
        lists_(subject.lists),
        homes_(subject.capacity),
        names_(subject.capacity, kNullNode),
        keys_(subject.model == ModelKind::table ? subject.capacity : 0),
        kind_(subject.model) {}

  void clear();

  ModelKind kind() const { return kind_; }
  const Pool& pool() const { return pool_; }
  const Sequence& list(std::uint32_t index) const { return lists_[index]; }
  std::uint32_t length(std::uint32_t list) const {
    return kind_ == ModelKind::pool ? pool_.live() : lists_[list].size();
  }
  // For a free node, the list that it was last in.
  std::uint32_t list_of(Slot slot) const { return homes_[slot].list; }
  std::uint32_t place_of(Slot slot) const { return lists_[list_of(slot)].place_of(slot, homes_[slot].hint); }
  // What a trace calls the node that was last in this slot, or kNullNode.
  NodeName name_of(Slot slot) const { return names_[slot]; }
  void rename(Slot slot, NodeName name) { names_[slot] = name; }

  Slot find_value(std::uint32_t list, Word value) const;
  Slot find_key(std::uint32_t bucket, Word key) const;

  // The bytes of Lists::state. Empty until an effect asks for them.
  std::vector<Word>& own_state() { return own_state_; }
  const std::vector<Word>& own_state() const { return own_state_; }

  // Each edit adds to these, unless it is given another listener to tell.
  std::span<const Change> changes() const { return {changes_.data(), change_count_}; }
  void forget_changes() { change_count_ = 0; }
  struct Recorder {
    [[gnu::always_inline]] void operator()(Change change) const { model.record(change); }
    Model& model;
  };

  [[gnu::always_inline]] void take(Slot slot, Pool::Contents contents, NodeName name, auto tell) {
    pool_.take(slot, contents);
    if (keys_.is_in_use()) keys_.add(contents.key, slot);
    names_[slot] = name;
    tell(Change{Change::Kind::taken, slot});
  }

  // The node must have left its list, or be about to be assigned away.
  [[gnu::always_inline]] void release(Slot slot, auto tell) {
    pool_.release(slot);
    if (keys_.is_in_use()) keys_.remove(pool_[slot].key, slot);
    tell(Change{Change::Kind::released, slot});
  }

  [[gnu::always_inline]] void set_value(Slot slot, Word value, auto tell) {
    pool_.set_value(slot, value);
    tell(Change{Change::Kind::revalued, slot});
  }

  [[gnu::always_inline]] void link(std::uint32_t list, std::uint32_t place, Slot slot, auto tell) {
    const Change change = change_at(Change::Kind::entered, slot, list, place);
    lists_[list].insert(place, slot);
    homes_[slot] = {static_cast<std::uint16_t>(list), lists_[list].hint_for(place)};
    tell(change);
  }

  [[gnu::always_inline]] Slot unlink(std::uint32_t list, std::uint32_t place, auto tell) {
    const Slot slot = lists_[list][place];
    lists_[list].erase(place);
    tell(change_at(Change::Kind::left, slot, list, place));
    return slot;
  }

  void take(Slot slot, Pool::Contents contents, NodeName name) {
    take(slot, contents, name, Recorder{*this});
  }
  void release(Slot slot) { release(slot, Recorder{*this}); }
  void set_value(Slot slot, Word value) { set_value(slot, value, Recorder{*this}); }
  void link(std::uint32_t list, std::uint32_t place, Slot slot) { link(list, place, slot, Recorder{*this}); }
  Slot unlink(std::uint32_t list, std::uint32_t place) { return unlink(list, place, Recorder{*this}); }

  void assign(std::uint32_t list, std::span<const Slot> nodes);

  // Of an allocator. `place_for` is that of the first block that begins above the address.
  Block block(Slot slot) const { return {pool_[slot].key, pool_[slot].value}; }
  std::uint32_t place_for(Word address) const;
  // The block must be live, and in no list.
  void place_block(Slot slot, Block block);

  // Takes a node and puts it last in the list, if the model has lists.
  void adopt(std::uint32_t list, Slot slot, Pool::Contents contents);

 private:
  struct Home {
    std::uint16_t list = 0, hint = 0;
  };

  // While the node is out of the list.
  [[gnu::always_inline]] Change change_at(Change::Kind kind, Slot slot, std::uint32_t list,
                                          std::uint32_t place) const {
    const Sequence& members = lists_[list];
    return {kind, slot, list, place, members.size(), members[std::ptrdiff_t{place} - 1], members[place]};
  }
  [[gnu::always_inline]] void record(Change change) {
    if (change_count_ == changes_.size()) [[unlikely]]
      make_room_for_changes();
    changes_[change_count_++] = change;
  }
  void make_room_for_changes();

  Pool pool_;
  boost::container::vector<Sequence> lists_;
  boost::container::vector<Home> homes_;
  boost::container::vector<NodeName> names_;
  boost::container::vector<Change> changes_;
  std::size_t change_count_ = 0;
  std::vector<Word> own_state_;
  KeyIndex keys_;
  ModelKind kind_;
};

}  // namespace listcheck::detail
