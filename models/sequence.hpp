#pragma once

#include <boost/container/vector.hpp>
#include <cstring>
#include <listcheck/detail/vocabulary.hpp>
#include <span>

namespace listcheck::detail {

// A vector of slots with room at both ends, so that an edit moves only the shorter side.
class Sequence {
 public:
  Sequence() : storage_(3 * kMargin, 0), room_(3 * kMargin), begin_(3 * kMargin / 2) {}

  std::uint32_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  const Slot* begin() const { return storage_.data() + begin_; }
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
    if (begin_ <= kMargin || begin_ + size_ + kMargin >= room_) [[unlikely]]
      recentre();
    if (place == 0) {
      --begin_;
    } else if (place != size_) {
      open_gap(place);
    }
    data()[place] = slot;
    ++size_;
  }

  [[gnu::always_inline]] void erase(std::uint32_t place) {
    --size_;
    if (place <= kMargin) {
      // Always the same number of slots, from the margin if need be: a move of a known size has no branches.
      move_margin(data() + place - kMargin + 1, data() + place - kMargin);
      ++begin_;
    } else if (size_ - place <= kMargin) {
      move_margin(data() + place, data() + place + 1);
    } else {
      close_gap(place);
    }
  }

  void pop_back() { --size_; }
  void clear() { size_ = 0; }

  void assign(std::span<const Slot> slots) {
    clear();
    for (const Slot slot : slots) insert(size_, slot);
  }

 private:
  static_assert(std::endian::native == std::endian::little, "search_for counts lanes from the low end");
  static constexpr std::uint32_t kLanes = 8;
  static constexpr std::uint32_t kMargin = 32;

  Slot* data() { return storage_.data() + begin_; }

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
      std::memmove(data(), data() + 1, place * sizeof(Slot));
    } else {
      std::memmove(data() + place + 1, data() + place, (size_ - place) * sizeof(Slot));
    }
  }

  void close_gap(std::uint32_t place) {
    if (place <= size_ - place) {
      std::memmove(data() + 1, data(), place * sizeof(Slot));
      ++begin_;
    } else {
      std::memmove(data() + place, data() + place + 1, (size_ - place) * sizeof(Slot));
    }
  }

  // Storage only grows, so a search stops allocating once each list has been at its longest.
  [[gnu::noinline]] void recentre() {
    if (storage_.size() < 3 * size_ + 4 * kMargin) storage_.resize(4 * size_ + 4 * kMargin, 0);
    room_ = static_cast<std::uint32_t>(storage_.size());
    const std::uint32_t middle = (room_ - size_) / 2;
    std::memmove(storage_.data() + middle, data(), size_ * sizeof(Slot));
    begin_ = middle;
  }

  boost::container::vector<Slot> storage_;
  std::uint32_t room_;
  std::uint32_t begin_;
  std::uint32_t size_ = 0;
  mutable std::uint32_t picked_ = 0;
};

}  // namespace listcheck::detail
