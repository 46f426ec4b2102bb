#pragma once

#include <algorithm>
#include <boost/container/vector.hpp>
#include <listcheck/detail/vocabulary.hpp>
#include <numeric>

namespace listcheck::detail {

// Which nodes are live, and what they hold. It is told which node an allocation took: any free one is right.
class Pool {
 public:
  struct Contents {
    Word value = 0;  // of a block, its size
    Word key = 0;    // and its address
  };

  explicit Pool(std::uint32_t capacity) : slots_(capacity), places_(capacity), contents_(capacity) {
    clear();
  }

  void clear() {
    std::iota(slots_.begin(), slots_.end(), Slot{0});
    std::iota(places_.begin(), places_.end(), Slot{0});
    live_ = 0;
    no_free_below_ = 0;
  }

  std::uint32_t capacity() const { return static_cast<std::uint32_t>(slots_.size()); }
  std::uint32_t live() const { return live_; }
  bool full() const { return live_ == capacity(); }
  bool is_live(Slot slot) const { return places_[slot] < live_; }
  const Contents& operator[](Slot slot) const { return contents_[slot]; }

  // In no particular order, but the node freed last is the first free one.
  Slot live_node(std::uint32_t index) const { return slots_[index]; }
  Slot free_node(std::uint32_t index) const { return slots_[live_ + index]; }

  Slot lowest_free() const {
    while (no_free_below_ < capacity() && is_live(static_cast<Slot>(no_free_below_))) ++no_free_below_;
    return no_free_below_ < capacity() ? static_cast<Slot>(no_free_below_) : kNoSlot;
  }

  void take(Slot slot, Contents contents) {
    move_to(slot, live_++);
    contents_[slot] = contents;
  }

  void release(Slot slot) {
    move_to(slot, --live_);
    no_free_below_ = std::min<std::uint32_t>(no_free_below_, slot);
  }

  void set_value(Slot slot, Word value) { contents_[slot].value = value; }
  void set_key(Slot slot, Word key) { contents_[slot].key = key; }

 private:
  void move_to(Slot slot, std::uint32_t place) {
    const Slot other = slots_[place];
    const Slot old_place = places_[slot];
    slots_[old_place] = other;
    places_[other] = old_place;
    slots_[place] = slot;
    places_[slot] = static_cast<Slot>(place);
  }

  boost::container::vector<Slot> slots_;   // the live ones, then the free ones
  boost::container::vector<Slot> places_;  // where each slot is in slots_
  boost::container::vector<Contents> contents_;
  std::uint32_t live_ = 0;
  mutable std::uint32_t no_free_below_ = 0;
};

}  // namespace listcheck::detail
