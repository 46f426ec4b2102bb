#pragma once

#include <algorithm>
#include <bitset>
#include <boost/container/static_vector.hpp>
#include <utility>

#include "bench/peers/move.hpp"

namespace bench {

struct TableModel {
  enum Kind : std::uint8_t { insert, find, remove, kKinds };
  static constexpr int kCapacity = 150, kPickBytes = 2, kArgumentBytes = 3;
  static constexpr Mix kRising = mostly(insert, insert, find, remove),
                       kFalling = mostly(remove, remove, find, insert);

  struct Entry {
    std::uint16_t key;
    std::uint8_t value;
  };

  int live() const { return static_cast<int>(entries.size()); }
  static bool allows(Move) { return true; }
  static std::uint8_t value_of(Move move) { return static_cast<std::uint8_t>(move.argument >> 16); }

  // A key that is present, another with its hash, or any. Only insert prefers new ones.
  std::uint16_t key_of(Move move) const {
    const unsigned roll = move.pick & 7, hits = move.kind == insert ? 1 : 6;
    if (entries.empty() || roll > std::max(hits, 3U)) return static_cast<std::uint16_t>(move.argument);
    const std::uint16_t present = entries[move.pick / 8 % entries.size()].key;
    return roll < hits ? present : present ^ (move.argument & 0xFF) * 0x101;
  }

  // Where the key is or belongs, and whether it is there.
  std::pair<int, bool> search(std::uint16_t key) const {
    const auto place = std::partition_point(entries.begin(), entries.end(),
                                            [&](const Entry& entry) { return entry.key < key; });
    return {place - entries.begin(), place != entries.end() && place->key == key};
  }

  int apply(Move move) {
    const std::uint16_t key = key_of(move);
    const auto [place, is_present] = search(key);
    if (!is_present && (move.kind != insert || live() == kCapacity)) return kNothing;
    if (!is_present) entries.insert(entries.begin() + place, {key, 0});
    if (move.kind == insert) entries[place].value = value_of(move);
    const int value = entries[place].value;
    if (move.kind == remove) entries.erase(entries.begin() + place);
    return value;
  }

  boost::container::static_vector<Entry, kCapacity> entries;  // by key
};

template <class Adapter>
class TableRig {
 public:
  using Model = TableModel;

  int make(Move move, const Model& model) {
    const std::uint16_t key = model.key_of(move);
    if (move.kind == Model::insert)
      return subject_.put(key, Model::value_of(move)) ? Model::value_of(move) : kNothing;
    return (move.kind == Model::find ? subject_.get(key) : subject_.take(key)).value_or(kNothing);
  }

  bool matches(const Model& model) const {
    std::bitset<Model::kCapacity> seen;
    bool is_sound = subject_.count == model.live();
    subject_.each([&](std::uint16_t key, int value, int) {
      const auto [place, is_present] = model.search(key);
      is_sound = is_sound && is_present && !seen[place] && model.entries[place].value == value;
      if (is_sound) seen[place] = true;
    });
    return is_sound && seen.count() == model.entries.size();
  }

 private:
  Adapter subject_{};
};

}  // namespace bench
