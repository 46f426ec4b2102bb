#pragma once

#include <listcheck/listcheck.hpp>
#include <utility>

#include "bench/faults/planted.hpp"

namespace bench {

// Linear probing with tombstones. It starts with 8 slots, and is rehashed when over three quarters would be
// taken: into twice as many, if over half would hold keys.
struct PlantedTable {
  static constexpr listcheck::TableShape shape{
      .capacity = 150, .key_bits = 16, .duplicates = listcheck::Duplicates::replace};
  static constexpr int kMostSlots = 256, kNoSlot = -1;

  enum class State : std::uint8_t { empty, used, tombstone };
  struct Entry {
    std::uint16_t key;
    std::uint8_t value;
    State state;
  };

  static void listcheck_operations(listcheck::Operations<PlantedTable>& ops) {
    ops.add("insert", listcheck::does::insert, &PlantedTable::put);
    ops.add("find", listcheck::does::find, &PlantedTable::get);
    ops.add("remove", listcheck::does::remove, &PlantedTable::take);
    ops.size(&PlantedTable::count);
    ops.entries([](PlantedTable& table, auto visit) { table.each(visit); });
  }

  static int bucket(int key) { return (key ^ key >> 8) & 0xFF; }

  bool put(int key, int value) {
    const int slot = probe(key, has("table/takes-first-tombstone"));
    if (slot == kNoSlot) return false;
    if (holds(slot)) {
      entries[slot].value = value;
      return true;
    }
    if (count == shape.capacity) return false;
    if (4 * (count + (has("table/load-ignores-tombstones") ? 0 : tombstones) + 1) > 3 * slots) rehash();
    ++count;
    place({static_cast<std::uint16_t>(key), static_cast<std::uint8_t>(value), State::used}, bucket(key));
    return true;
  }

  std::optional<int> get(int key) const {
    const int slot = probe(key, false), home = bucket(key) % slots;
    if (!holds(slot) || (has("table/probe-does-not-wrap") && slot < home)) return std::nullopt;
    if (has("table/sixteen-probes") && (slot - home + slots) % slots >= 16) return std::nullopt;
    return entries[slot].value;
  }

  std::optional<int> take(int key) {
    const int slot = probe(key, false);
    if (!holds(slot)) return std::nullopt;
    entries[slot].state = State::tombstone;
    --count;
    ++tombstones;
    return entries[slot].value;
  }

  void each(auto visit) const {
    for (int slot = 0; slot < slots; ++slot) {
      if (holds(slot)) visit(entries[slot].key, entries[slot].value, slot);
    }
  }

  bool holds(int slot) const { return slot != kNoSlot && entries[slot].state == State::used; }

  // The key's slot, or the one that shows it to be absent.
  int probe(int key, bool stops_at_tombstone) const {
    for (int step = 0; step < slots; ++step) {
      const int slot = (bucket(key) + step) & (slots - 1);
      if (holds(slot) ? entries[slot].key == key : stops_at_tombstone || entries[slot].state == State::empty)
        return slot;
    }
    return kNoSlot;
  }

  void place(Entry entry, int hash) {
    while (holds(hash &= slots - 1)) ++hash;
    if (std::exchange(entries[hash], entry).state == State::tombstone) --tombstones;
  }

  void rehash() {
    const auto old = std::exchange(entries, {});
    if (2 * (count + 1) > slots && slots < kMostSlots) slots *= 2;
    tombstones = 0;
    for (const Entry& entry : old) {
      if (has("table/rehash-revives") ? entry.state == State::empty : entry.state != State::used) continue;
      const int hash = bucket(entry.key) & (has("table/rehash-by-seven-bits") ? 0x7F : 0xFF);
      place({entry.key, entry.value, State::used}, hash);
    }
  }

  std::array<Entry, kMostSlots> entries{};
  int slots = 8;
  int count = 0;
  int tombstones = 0;
};

}  // namespace bench
