#pragma once

#include <algorithm>
#include <numeric>
#include <vector>

#include "bench/peers/move.hpp"
#include "impls/hash/adapter.hpp"

namespace bench {

// Knows objects by tickets of its own. It is flat, because rc::state copies its model at every step.
struct HashModel {
  enum Kind : std::uint8_t { insert, find, remove, destroy, iterate, remove_if, clear, kKinds };
  static constexpr int kCapacity = 1024, kBuckets = 512, kPickBytes = 2, kArgumentBytes = 4;
  static constexpr Mix kRising{insert, insert, insert, insert, insert, insert, insert, insert,
                               insert, insert, insert, insert, insert, find,   remove, destroy};
  static constexpr Mix kFalling{insert, insert, insert,  insert,  find,    remove,  remove,  remove,
                                remove, remove, destroy, destroy, destroy, destroy, iterate, remove_if};

  struct Entry {
    std::uint32_t key;
    std::uint16_t ticket;
  };
  struct Contents {
    std::uint32_t key;
    std::uint8_t value;
    bool is_live;
  };

  HashModel() : spare(kCapacity) { std::iota(spare.rbegin(), spare.rend(), 0); }

  int live() const { return static_cast<int>(entries.size()); }
  static bool allows(Move) { return true; }
  static std::uint8_t value_of(Move move) { return static_cast<std::uint8_t>(move.pick >> 8); }

  // A key that is present, another of its bucket, or any. Only insert prefers new ones.
  std::uint32_t key_of(Move move) const {
    const unsigned roll = move.pick & 7, hits = move.kind == insert ? 1 : 6;
    if (entries.empty() || roll > hits) return move.argument;
    const std::uint32_t present = entries[move.pick / 8 % static_cast<unsigned>(entries.size())].key;
    return roll < hits ? present : present ^ (move.argument & ~(kBuckets - 1U));
  }

  // Gives a ticket, or a number of objects.
  int apply(Move move) {
    if (move.kind == iterate) return live();
    if (move.kind >= remove_if) return sweep(move);
    const std::uint32_t key = key_of(move);
    const auto place = std::partition_point(entries.begin(), entries.end(),
                                            [&](const Entry& entry) { return entry.key < key; });
    const int found = place != entries.end() && place->key == key ? place->ticket : kNothing;
    if (move.kind == insert) {
      if (found != kNothing || spare.empty()) return kNothing;
      const std::uint16_t ticket = entries.insert(place, {key, spare.back()})->ticket;
      spare.pop_back();
      contents[ticket] = {key, value_of(move), true};
      return ticket;
    }
    if (found == kNothing || move.kind == find) return found;
    release(place->ticket);
    entries.erase(place);
    return move.kind == destroy ? 1 : found;
  }

  bool dooms(Move move, const Entry& entry) const {
    return move.kind == clear || contents[entry.ticket].value == value_of(move);
  }

  int sweep(Move move) {
    for (const Entry& entry : entries) {
      if (dooms(move, entry)) release(entry.ticket);
    }
    return static_cast<int>(std::erase_if(entries, [&](const Entry& entry) { return dooms(move, entry); }));
  }

  void release(std::uint16_t ticket) {
    contents[ticket].is_live = false;
    spare.push_back(ticket);
  }

  std::vector<Entry> entries;  // by key
  std::vector<std::uint16_t> spare;
  std::array<Contents, kCapacity> contents{};
};

template <class Adapter>
class HashRig {
 public:
  using Model = HashModel;

  HashRig() {
    subject_.init();
    for (int ticket = 0; ticket < Model::kCapacity; ++ticket) bind(ticket, subject_.handle(ticket));
  }

  int make(Move move, const Model& model) {
    const std::uint32_t key = model.key_of(move);
    switch (move.kind) {
      case Model::insert: return ticket_of(subject_.insert(key, Model::value_of(move)));
      case Model::find: return ticket_of(subject_.find(key));
      case Model::remove: return ticket_of(subject_.remove(key));
      case Model::destroy:
        return subject_.destroy(key) ? static_cast<int>(subject_.destructions()) : kNothing;
      case Model::iterate: return visits(model);
      default: return sweep(move, model);
    }
  }

  bool matches(const Model& model) const {
    int live = 0;
    for (int bucket = 0; bucket < Model::kBuckets; ++bucket) {
      const hash::Object *before = nullptr, *object = subject_.head(bucket);
      for (; object != nullptr; before = std::exchange(object, object->next), ++live) {
        const Model::Contents& due = model.contents[ticket_of(object)];
        if (object->prev != before || !due.is_live || object->id != due.key || object->kind != due.value ||
            Adapter::bucket(due.key) != bucket)
          return false;
      }
      if (subject_.tail(bucket) != before) return false;
    }
    const hash::Object* object = subject_.free_head();
    for (auto ticket = model.spare.rbegin(); ticket != model.spare.rend(); ++ticket, object = object->next) {
      if (object != objects_[*ticket]) return false;
    }
    return object == nullptr && live == model.live() && subject_.live_count() == model.entries.size();
  }

 private:
  void bind(int ticket, const hash::Object* object) {
    objects_[ticket] = object;
    tickets_[object - subject_.table.objects.data()] = static_cast<std::uint16_t>(ticket);
  }

  int ticket_of(const hash::Object* object) const {
    return object == nullptr ? kNothing : tickets_[object - subject_.table.objects.data()];
  }

  // The number of live objects visited, each once; kNothing for any other visit.
  int visits(const Model& model) const {
    std::array<bool, Model::kCapacity> seen{};
    int count = 0;
    bool is_sound = true;
    subject_.iterate([&](const hash::Object* object) {
      const int ticket = ticket_of(object);
      is_sound &= model.contents[ticket].is_live && !std::exchange(seen[ticket], true);
      ++count;
    });
    return is_sound ? count : kNothing;
  }

  // A sweep may free its objects in any order, so their tickets are dealt again as the spare list has them.
  int sweep(Move move, const Model& model) {
    move.kind == Model::clear ? subject_.clear() : subject_.remove_if(Model::value_of(move));
    const hash::Object* object = subject_.free_head();
    for (auto entry = model.entries.rbegin(); entry != model.entries.rend() && object != nullptr; ++entry) {
      if (model.dooms(move, *entry)) bind(entry->ticket, std::exchange(object, object->next));
    }
    return static_cast<int>(subject_.destructions());
  }

  Adapter subject_{};
  std::array<const hash::Object*, Model::kCapacity> objects_{};  // by ticket
  std::array<std::uint16_t, Model::kCapacity> tickets_{};
};

}  // namespace bench
