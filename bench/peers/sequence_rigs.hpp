#pragma once

#include <algorithm>
#include <boost/container/static_vector.hpp>

#include "bench/peers/move.hpp"

namespace bench {

template <class Value, int kRoom>
struct SequenceModel {
  static constexpr int kCapacity = kRoom;

  int live() const { return static_cast<int>(items.size()); }

  int put_at(int position, Move move) {
    if (live() == kCapacity) return kNothing;
    items.insert(items.begin() + position, static_cast<Value>(move.argument));
    return 0;
  }

  int take_at(int position) {
    if (position >= live()) return kNothing;
    const int value = items[position];
    items.erase(items.begin() + position);
    return value;
  }

  bool is_held_by(auto& subject) const {
    int position = 0;
    return subject.count == live() && std::all_of(items.begin(), items.end(),
                                                  [&](Value item) { return subject.at(position++) == item; });
  }

  boost::container::static_vector<Value, kRoom> items;
};

template <int kRoom>
struct RingModel : SequenceModel<std::uint8_t, kRoom> {
  enum Kind : std::uint8_t { put, get, kKinds };
  static constexpr int kPickBytes = 0, kArgumentBytes = 1;
  static constexpr Mix kRising = mostly(put, put, get, get), kFalling = mostly(get, get, put, put);

  static bool allows(Move) { return true; }
  int apply(Move move) { return move.kind == put ? this->put_at(this->live(), move) : this->take_at(0); }
};

template <class Adapter>
class RingRig {
 public:
  using Model = RingModel<Adapter::shape.capacity>;

  int make(Move move, const Model&) {
    if (move.kind == Model::put) return subject_.put(static_cast<std::uint8_t>(move.argument)) ? 0 : kNothing;
    const auto key = subject_.get();
    return key ? *key : kNothing;
  }

  bool matches(const Model& model) { return model.is_held_by(subject_); }

 private:
  Adapter subject_{};
};

struct ArrayModel : SequenceModel<std::uint16_t, 300> {
  enum Kind : std::uint8_t { push, insert, remove, kKinds };
  static constexpr int kPickBytes = 2, kArgumentBytes = 2;
  static constexpr Mix kRising = mostly(push, insert, remove, remove),
                       kFalling = mostly(remove, remove, push, insert);

  bool allows(Move move) const { return move.kind != remove || live() != 0; }
  int position_of(Move move) const {
    return move.kind == push ? live() : move.pick % (live() + (move.kind == insert ? 1 : 0));
  }
  int apply(Move move) {
    return move.kind == remove ? take_at(position_of(move)) : put_at(position_of(move), move);
  }
};

template <class Adapter>
class ArrayRig {
 public:
  using Model = ArrayModel;

  int make(Move move, const Model& model) {
    if (move.kind == Model::remove) return subject_.take(model.position_of(move));
    return subject_.put(model.position_of(move), static_cast<std::uint16_t>(move.argument)) ? 0 : kNothing;
  }

  bool matches(const Model& model) const { return model.is_held_by(subject_); }

 private:
  Adapter subject_{};
};

// Its items are sorted.
struct HeapModel : SequenceModel<std::uint8_t, 200> {
  enum Kind : std::uint8_t { push, pop, cancel, kKinds };
  static constexpr int kPickBytes = 1, kArgumentBytes = 1;
  static constexpr Mix kRising = mostly(push, push, pop, cancel), kFalling = mostly(pop, cancel, push, push);

  bool allows(Move move) const { return move.kind != cancel || live() != 0; }
  int rank_of(Move move) const { return move.kind == cancel ? move.pick % live() : 0; }

  int apply(Move move) {
    if (move.kind != push) return take_at(rank_of(move));
    const auto later = std::upper_bound(items.begin(), items.end(), static_cast<std::uint8_t>(move.argument));
    return put_at(static_cast<int>(later - items.begin()), move);
  }
};

template <class Adapter>
class HeapRig {
 public:
  using Model = HeapModel;

  int make(Move move, const Model& model) {
    if (move.kind == Model::push)
      return subject_.put(static_cast<std::uint8_t>(move.argument)) ? 0 : kNothing;
    if (move.kind == Model::pop) return subject_.take_least().value_or(kNothing);
    // Of equal values, the pick chooses which.
    const int rank = model.rank_of(move);
    auto equals_before = std::count(model.items.begin(), model.items.begin() + rank, model.items[rank]);
    for (int position = 0; position < subject_.count; ++position) {
      if (subject_.items[position] == model.items[rank] && equals_before-- == 0)
        return subject_.take(position);
    }
    return kNothing;
  }

  bool matches(const Model& model) const {
    std::array<std::uint8_t, 256> counts{};
    for (const std::uint8_t item : model.items) ++counts[item];
    return subject_.count == model.live() && subject_.invariant() &&
           std::all_of(subject_.items.begin(), subject_.items.begin() + subject_.count,
                       [&](std::uint8_t item) { return counts[item]-- != 0; });
  }

 private:
  Adapter subject_{};
};

}  // namespace bench
