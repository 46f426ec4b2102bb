#pragma once

#include <algorithm>
#include <cstring>
#include <listcheck/detail/vocabulary.hpp>
#include <memory>
#include <span>
#include <utility>

namespace listcheck::detail {

// A vector of slots with room at both ends, so that an edit moves only the shorter side.
class Sequence {
 public:
  Sequence() { make_room(0); }
  Sequence(const Sequence& other) : Sequence() { assign(other); }
  Sequence& operator=(const Sequence& other) {
    if (this != &other) assign(other);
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
  [[gnu::always_inline]] std::uint32_t place_of(Slot slot) const {
    return picked_ < size_ && begin()[picked_] == slot ? picked_ : search_for(slot);
  }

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
    std::copy(slots.begin(), slots.end(), begin_);
  }

 private:
  static_assert(std::endian::native == std::endian::little, "search_for counts lanes from the low end");
  static constexpr std::uint32_t kLanes = 8;
  static constexpr std::uint32_t kMargin = 32;

  [[gnu::noinline]] std::uint32_t search_for(Slot slot) const {
    using Lanes = Slot __attribute__((vector_size(16)));
    using Halves = std::uint64_t __attribute__((vector_size(16)));
    for (std::uint32_t place = 0;; place += kLanes) {
      Lanes lanes;
      std::memcpy(&lanes, begin() + place, sizeof lanes);
      const auto hits = reinterpret_cast<Halves>(lanes == slot);
      if ((hits[0] | hits[1]) == 0) continue;
      const bool is_low = hits[0] != 0;
      return place + (is_low ? 0 : kLanes / 2) + std::countr_zero(is_low ? hits[0] : hits[1]) / 16;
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
      std::memmove(begin_, begin_ + 1, place * sizeof(Slot));
    } else {
      std::memmove(begin_ + place + 1, begin_ + place, (size_ - place) * sizeof(Slot));
    }
  }

  void close_gap(std::uint32_t place) {
    if (place <= size_ - place) {
      std::memmove(begin_ + 1, begin_, place * sizeof(Slot));
      ++begin_;
    } else {
      std::memmove(begin_ + place, begin_ + place + 1, (size_ - place) * sizeof(Slot));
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
    const auto old = room_ < 3 * size_ + 3 * kMargin ? make_room(size_) : nullptr;
    begin_ = storage_.get() + (room_ - size_) / 2;
    std::memmove(begin_, members, size_ * sizeof(Slot));
  }

  std::unique_ptr<Slot[]> storage_;
  Slot* begin_ = nullptr;
  std::uint32_t room_ = 0;
  std::uint32_t size_ = 0;
  mutable std::uint32_t picked_ = 0;
};

}  // namespace listcheck::detail
