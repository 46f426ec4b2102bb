#pragma once

#include <algorithm>
#include <boost/container/static_vector.hpp>

#include "bench/peers/move.hpp"
#include "impls/stack-alloc/adapter.hpp"

namespace bench {

struct StackAllocModel {
  enum Kind : std::uint8_t { take, give, kKinds };
  static constexpr int kCapacity = 128, kPickBytes = 1, kArgumentBytes = 0;
  static constexpr Mix kRising{take, take, take, take, take, take, take, take,
                               take, take, take, take, give, give, give, give};
  static constexpr Mix kFalling{take, take, take, take, give, give, give, give,
                                give, give, give, give, give, give, give, give};

  StackAllocModel() : free(kCapacity) { std::iota(free.begin(), free.end(), 0); }

  int live() const { return static_cast<int>(taken.size()); }
  unsigned place_of(Move move) const { return move.pick % static_cast<unsigned>(taken.size()); }
  bool allows(Move move) const { return move.kind == take || !taken.empty(); }

  int apply(Move move) {
    if (move.kind == give) {
      free.push_back(std::exchange(taken[place_of(move)], taken.back()));
      taken.pop_back();
      return kNothing;
    }
    if (free.empty()) return kNothing;
    taken.push_back(free.back());
    free.pop_back();
    return taken.back();
  }

  boost::container::static_vector<std::uint8_t, kCapacity> free, taken;
};

template <class Adapter>
class StackAllocRig {
 public:
  using Model = StackAllocModel;

  StackAllocRig() { subject_.init(); }

  int make(Move move, const Model& model) {
    if (move.kind == Model::give) {
      subject_.free(model.taken[model.place_of(move)]);
      return kNothing;
    }
    const std::uint8_t slot = subject_.alloc();
    return slot == stack_alloc::kNoSlot ? kNothing : slot;
  }

  // There are no links to walk: this is one memcmp.
  bool matches(const Model& model) const {
    const std::uint8_t* expected = model.free.data();
    return subject_.slots.count == model.free.size() &&
           std::equal(expected, expected + model.free.size(), subject_.slots.stack.data());
  }

 private:
  Adapter subject_{};
};

}  // namespace bench
