#pragma once

#include <boost/container/static_vector.hpp>
#include <numeric>

#include "bench/peers/move.hpp"
#include "impls/soa-roots/adapter.hpp"

namespace bench {

// Any unused slot is right for a new object, so the model knows objects by tickets of its own.
struct SoaRootsModel {
  enum Kind : std::uint8_t { add, remove, remove_unused, kKinds };
  static constexpr int kCapacity = 127, kLists = 4, kPickBytes = 1, kArgumentBytes = 1;
  static constexpr Mix kRising{add, add, add, add, add,    add,    add,    add,
                               add, add, add, add, remove, remove, remove, remove_unused};
  static constexpr Mix kFalling{add,    add,    add,    add,    remove, remove, remove, remove,
                                remove, remove, remove, remove, remove, remove, remove, remove_unused};

  SoaRootsModel() : spare(kCapacity) { std::iota(spare.begin(), spare.end(), 0); }

  int live() const { return kCapacity - static_cast<int>(spare.size()); }
  static int list_of(Move move) { return move.pick % kLists; }
  unsigned place_of(Move move) const {
    return move.pick / kLists % static_cast<unsigned>(lists[list_of(move)].size());
  }
  bool allows(Move move) const { return move.kind != remove || !lists[list_of(move)].empty(); }

  int apply(Move move) {
    auto& list = lists[list_of(move)];
    if (move.kind == remove) {
      const auto place = list.begin() + place_of(move);
      spare.push_back(*place);
      list.erase(place);
    }
    if (move.kind != add || spare.empty()) return kNothing;
    list.push_back(spare.back());
    spare.pop_back();
    symbols[list.back()] = static_cast<std::uint8_t>(move.argument);
    return list.back();
  }

  using Tickets = boost::container::static_vector<std::uint8_t, kCapacity>;
  std::array<Tickets, kLists> lists;  // the head is last
  Tickets spare;
  std::array<std::uint8_t, kCapacity> symbols{};
};

template <class Adapter>
class SoaRootsRig {
 public:
  using Model = SoaRootsModel;

  SoaRootsRig() { subject_.init(); }

  int make(Move move, const Model& model) {
    const int list = Model::list_of(move);
    if (move.kind == Model::add) {
      const std::uint8_t slot = subject_.push_front(list, move.argument & 0xFF);
      if (slot == 0) return kNothing;
      if (model.spare.empty() || slot > Model::kCapacity || is_live_[slot] != 0) return Model::kCapacity;
      is_live_[slots_[model.spare.back()] = slot] = 1;
      return model.spare.back();
    }
    const std::uint8_t any = move.argument & Model::kCapacity;
    const std::uint8_t slot = move.kind == Model::remove ? slots_[model.lists[list][model.place_of(move)]]
                              : is_live_[any] != 0       ? 0
                                                         : any;
    subject_.remove(list, slot);
    is_live_[slot] = 0;
    return kNothing;
  }

  bool matches(const Model& model) const {
    const auto& objects = subject_.objects;
    for (int list = 0; list < Model::kLists; ++list) {
      std::uint8_t before = 0, slot = objects.root[list];
      for (auto ticket = model.lists[list].rbegin(); ticket != model.lists[list].rend(); ++ticket) {
        if (slot != slots_[*ticket] || objects.prev[slot] != before ||
            objects.symbol[slot] != model.symbols[*ticket])
          return false;
        before = std::exchange(slot, objects.next[slot]);
      }
      if (slot != 0) return false;
    }
    return objects.used == is_live_ && objects.next[0] == 0 && objects.prev[0] == 0 &&
           objects.symbol[0] == objects.kNoSymbol;
  }

 private:
  Adapter subject_{};
  std::array<std::uint8_t, Model::kCapacity> slots_{};  // by ticket
  std::array<std::uint8_t, Model::kCapacity + 1> is_live_{};
};

}  // namespace bench
