#pragma once

#include <utility>
#include <vector>

#include "models/pool.hpp"

namespace listcheck::detail {

// Finds a table's entries by key. The subject's own hash cannot serve, since it may change as the table
// grows.
class KeyIndex {
 public:
  // With no capacity it is not in use.
  explicit KeyIndex(std::uint32_t capacity)
      : heads_(capacity == 0 ? 0 : 2 * std::bit_ceil(capacity), kNoSlot), next_(capacity) {}

  bool is_in_use() const { return !heads_.empty(); }
  void clear() { std::fill(heads_.begin(), heads_.end(), kNoSlot); }

  Slot find(Word key, const Pool& pool) const {
    Slot slot = heads_[home_of(key)];
    while (slot != kNoSlot && pool[slot].key != key) slot = next_[slot];
    return slot;
  }

  [[gnu::noinline]] void add(Word key, Slot slot) { next_[slot] = std::exchange(heads_[home_of(key)], slot); }

  [[gnu::noinline]] void remove(Word key, Slot slot) {
    Slot* link = &heads_[home_of(key)];
    while (*link != slot) link = &next_[*link];
    *link = next_[slot];
  }

 private:
  std::size_t home_of(Word key) const {
    return key * 0x9E3779B97F4A7C15 >> (64 - std::countr_zero(heads_.size()));
  }

  std::vector<Slot> heads_;
  std::vector<Slot> next_;
};

}  // namespace listcheck::detail
