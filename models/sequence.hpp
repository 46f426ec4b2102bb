#pragma once

#include <algorithm>
#include <cstring>
#include <listcheck/detail/vocabulary.hpp>
#include <memory>
#include <span>
#include <utility>

#include "support/raw_move.hpp"

namespace listcheck::detail {

// A vector of slots with room at both ends, so that an edit moves only the shorter side.
class Sequence {
 public:
  Sequence() { make_room(0); }
  Sequence(const Sequence& other) : Sequence() { *this = other; }
  Sequence& operator=(const Sequence& other) {
    if (this != &other) assign(other);
    shift_ += other.origin() - origin();
    return *this;
  }

  std::uint32_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  const Slot* begin() const { return begin_; }
  const Slot* end() const { return begin() + size_; }
  // One place beyond either end may be read too, and holds some slot of the pool: callers can avoid a branch.
  Slot operator[](std::ptrdiff_t place) const { return begin()[place]; }
  Slot front() const { return begin()[0]; }
  Slot back() const { return end()[-1]; }
  operator std::span<const Slot>() const { return {begin(), size_}; }

  // For a member whose place is about to be asked for.
  Slot pick(std::uint32_t place) const { return begin()[picked_ = place]; }

  // `slot` must be a member.
  std::uint32_t place_of(Slot slot) const { return place_of(slot, hint_for(0)); }
  // The same, searching outward from where it was when it had that hint.
  [[gnu::always_inline]] std::uint32_t place_of(Slot slot, const std::uint16_t& hint) const {
    return picked_ < size_ && begin()[picked_] == slot ? picked_ : search_for(slot, hint);
  }
  // A member keeps this number until an edit between it and the nearer end moves it by one.
  std::uint16_t hint_for(std::uint32_t place) const { return static_cast<std::uint16_t>(origin() + place); }

  [[gnu::always_inline]] void insert(std::uint32_t place, Slot slot) {
    if (begin_ <= storage_.get() + kMargin || (place != 0 && end() + kMargin >= storage_.get() + room_))
        [[unlikely]]
      recentre();
    if (place == 0) {
      --begin_;
    } else if (place != size_) {
      open_gap(place);
    }
    begin_[place] = slot;
    ++size_;
  }

  [[gnu::always_inline]] void erase(std::uint32_t place) {
    --size_;
    if (place <= kMargin) {
      // Always the same number of slots, from the margin if need be: a move of a known size has no branches.
      move_margin(begin_ + place - kMargin + 1, begin_ + place - kMargin);
      ++begin_;
    } else if (size_ - place <= kMargin) {
      move_margin(begin_ + place, begin_ + place + 1);
    } else {
      close_gap(place);
    }
  }

  void pop_back() { --size_; }
  void clear() { size_ = 0; }

  void assign(std::span<const Slot> slots) {
    size_ = static_cast<std::uint32_t>(slots.size());
    if (size_ + 2 * kMargin + 2 > room_) make_room(size_);
    begin_ = storage_.get() + (room_ - size_) / 2;
    raw_move(begin_, slots.data(), slots.size_bytes());
  }

 private:
  static_assert(std::endian::native == std::endian::little, "search_for counts lanes from the low end");
  static constexpr std::uint32_t kLanes = 8;
  static constexpr std::uint32_t kMargin = 32;

  std::uint32_t origin() const {
    return static_cast<std::uint32_t>(reinterpret_cast<std::uintptr_t>(begin_) / sizeof(Slot)) + shift_;
  }

  [[gnu::noinline]] std::uint32_t search_for(Slot slot, std::uint16_t hint) const {
    using Lanes = Slot __attribute__((vector_size(16)));
    using Halves = std::uint64_t __attribute__((vector_size(16)));
    // The margin behind the end may hold the slot too, but then a member comes first.
    const auto find_from = [&](std::uint32_t place) {
      Lanes lanes;
      std::memcpy(&lanes, begin() + place, sizeof lanes);
      const auto hits = reinterpret_cast<Halves>(lanes == slot);
      if ((hits[0] | hits[1]) == 0) return size_;
      const bool is_low = hits[0] != 0;
      return place + (is_low ? 0 : kLanes / 2) + std::countr_zero(is_low ? hits[0] : hits[1]) / 16;
    };
    const std::uint32_t hinted = static_cast<std::uint16_t>(hint - origin());
    // One that has drifted past an end is near that end.
    const std::uint32_t near = hinted < size_ ? hinted : hinted - size_ < 0x10000 - hinted ? size_ - 1 : 0;
    for (std::uint32_t up = near / kLanes * kLanes, down = up;; up += kLanes) {
      if (const std::uint32_t place = up < size_ ? find_from(up) : size_; place < size_) return place;
      if (const std::uint32_t place = down > 0 ? find_from(down -= kLanes) : size_; place < size_)
        return place;
    }
  }

  static void move_margin(Slot* to, const Slot* from) {
    Slot moved[kMargin];
    std::memcpy(moved, from, sizeof moved);
    std::memcpy(to, moved, sizeof moved);
  }

  void open_gap(std::uint32_t place) {
    if (place <= size_ - place) {
      --begin_;
      raw_move(begin_, begin_ + 1, place * sizeof(Slot));
    } else {
      raw_move(begin_ + place + 1, begin_ + place, (size_ - place) * sizeof(Slot));
    }
  }

  void close_gap(std::uint32_t place) {
    if (place <= size_ - place) {
      raw_move(begin_ + 1, begin_, place * sizeof(Slot));
      ++begin_;
    } else {
      raw_move(begin_ + place, begin_ + place + 1, (size_ - place) * sizeof(Slot));
    }
  }

  // Gives the old storage.
  std::unique_ptr<Slot[]> make_room(std::uint32_t count) {
    room_ = count == 0 ? 3 * kMargin : 4 * count + 4 * kMargin;
    std::unique_ptr<Slot[]> old = std::exchange(storage_, std::make_unique<Slot[]>(room_));
    begin_ = storage_.get() + (room_ - count) / 2;
    return old;
  }

  // Storage only grows, so a search stops allocating once each list has been at its longest.
  [[gnu::noinline]] void recentre() {
    const Slot* members = begin_;
    const std::uint32_t old_origin = origin();
    const auto old = room_ < 3 * size_ + 3 * kMargin ? make_room(size_) : nullptr;
    begin_ = storage_.get() + (room_ - size_) / 2;
    raw_move(begin_, members, size_ * sizeof(Slot));
    shift_ += old_origin - origin();
  }

  std::unique_ptr<Slot[]> storage_;
  Slot* begin_ = nullptr;
  std::uint32_t room_ = 0;
  std::uint32_t size_ = 0;
  mutable std::uint32_t picked_ = 0;
  std::uint32_t shift_ = 0;  // keeps hints right when all members move
};

}  // namespace listcheck::detail
