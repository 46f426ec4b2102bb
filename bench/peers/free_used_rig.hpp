#pragma once

#include <algorithm>
#include <deque>
#include <numeric>
#include <vector>

#include "bench/peers/move.hpp"
#include "impls/free-used/adapter.hpp"

namespace bench {

struct FreeUsedModel {
  enum Kind : std::uint8_t { front, back, before, after, remove, find, kKinds };
  static constexpr int kCapacity = 1024, kPickBytes = 2, kArgumentBytes = 0;
  static constexpr Mix kRising{front,  front, front, back,  back,   back,   before, before,
                               before, after, after, after, remove, remove, remove, find};
  static constexpr Mix kFalling{front,  back,   before, after,  remove, remove, remove, remove,
                                remove, remove, remove, remove, remove, remove, remove, find};

  FreeUsedModel() : free(kCapacity) { std::iota(free.begin(), free.end(), 0); }

  int live() const { return static_cast<int>(used.size()); }
  unsigned place_of(Move move) const { return move.pick % static_cast<unsigned>(used.size()); }
  static int id_of(Move move) { return move.pick % (kCapacity + 1); }
  bool allows(Move move) const { return move.kind <= back || move.kind == find || !used.empty(); }

  int apply(Move move) {
    if (move.kind == find) return id_of(move) < kCapacity && is_used[id_of(move)] ? id_of(move) : kNothing;
    if (move.kind == remove) {
      const auto place = used.begin() + place_of(move);
      is_used[*place] = false;
      free.push_back(*place);
      used.erase(place);
      return kNothing;
    }
    if (free.empty()) return kNothing;
    const std::uint16_t id = free.front();
    free.pop_front();
    is_used[id] = true;
    used.insert(move.kind == front  ? used.begin()
                : move.kind == back ? used.end()
                                    : used.begin() + place_of(move) + (move.kind == after ? 1 : 0),
                id);
    return id;
  }

  std::vector<std::uint16_t> used;
  std::deque<std::uint16_t> free;
  std::array<bool, kCapacity> is_used{};
};

template <class Adapter>
class FreeUsedRig {
 public:
  using Model = FreeUsedModel;

  FreeUsedRig() { subject_.init(); }

  int make(Move move, const Model& model) {
    const auto chosen = [&] { return subject_.handle(model.used[model.place_of(move)]); };
    switch (move.kind) {
      case Model::front: return id_of(subject_.push_front(0, 0));
      case Model::back: return id_of(subject_.push_back(0, 0));
      case Model::before: return id_of(subject_.insert_before(0, chosen(), 0));
      case Model::after: return id_of(subject_.insert_after(0, chosen(), 0));
      case Model::remove: subject_.remove(0, chosen()); return kNothing;
      default: return id_of(subject_.find(0, Model::id_of(move)));
    }
  }

  bool matches(const Model& model) const {
    return holds(subject_.objects.used, model.used) && holds(subject_.objects.free, model.free);
  }

 private:
  int id_of(const free_used::Node* node) const {
    return node == nullptr ? kNothing : static_cast<int>(node - subject_.objects.nodes.data());
  }

  bool holds(const auto& list, const auto& ids) const {
    const free_used::Node *before = nullptr, *node = list.first;
    for (const std::uint16_t id : ids) {
      if (node != &subject_.objects.nodes[id] || node->prev != before || node->id != id) return false;
      before = std::exchange(node, node->next);
    }
    return node == nullptr && list.last == before;
  }

  Adapter subject_{};
};

}  // namespace bench
