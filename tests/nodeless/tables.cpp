// Open addressing that closes its gaps, and doubles as it fills. FAULT picks its fault.
#include <array>
#include <listcheck/listcheck.hpp>

#include "../operations/fault.h"

namespace {

namespace does = listcheck::does;
using listcheck::Duplicates;
using listcheck::WhenFull;
using Key = std::uint64_t;

constexpr int kRoom = 6;

struct Probing {
  struct Place {
    Key key = 0;
    std::uint8_t value = 0;
    bool is_used = false;
  };

  std::size_t home(Key key) const { return key & (slots - 1); }
  std::size_t after(std::size_t slot) const { return (slot + 1) & (slots - 1); }

  Place& place_of(Key key) {
    const Key compared = fault_is("compares-32-bits") ? 0xFFFFFFFF : ~Key{0};
    std::size_t slot = home(key);
    while (places[slot].is_used && ((places[slot].key ^ key) & compared) != 0) slot = after(slot);
    return places[slot];
  }

  void grow() {
    const auto old = places;
    slots *= 2;
    if (fault_is("grows-without-moving")) return;
    places = {};
    for (const Place& each : old) {
      if (each.is_used) place_of(each.key) = each;
    }
  }

  bool put(Key key, int value, Duplicates duplicates, WhenFull when_full) {
    if (Place& place = place_of(key); place.is_used) {
      if (duplicates == Duplicates::replace && !fault_is("keeps-the-old-value")) place.value = value;
      return duplicates == Duplicates::replace;
    }
    if (size == kRoom) {
      if (when_full == WhenFull::refuse) return fault_is("says-yes-when-full");
      for (int drops = fault_is("drops-two") ? 2 : 1, slot = 0; drops > 0; ++slot)
        drops -= places[slot].is_used && take(places[slot].key);
    }
    if (++size == 4 && slots == 4) grow();
    place_of(key) = {key, static_cast<std::uint8_t>(value), true};
    return true;
  }

  std::optional<int> take(Key key) {
    Place& place = place_of(key);
    if (!place.is_used) return std::nullopt;
    const int value = place.value;
    place.is_used = false;
    size -= fault_is("miscounts") ? 0 : 1;
    for (std::size_t slot = after(&place - places.data()); places[slot].is_used && !fault_is("leaves-a-gap");
         slot = after(slot)) {
      const Place moved = places[slot];
      places[slot].is_used = fault_is("copies-back") && home(moved.key) != slot;
      place_of(moved.key) = moved;
    }
    return value;
  }

  std::array<Place, 8> places{};
  std::size_t slots = 4;
  int size = 0;
};

enum class Shows { entries, keys, nothing };

template <Shows kShows, Duplicates kDuplicates = Duplicates::replace, WhenFull kWhenFull = WhenFull::refuse>
struct Table {
  static constexpr listcheck::TableShape shape{
      .capacity = kRoom, .key_bits = 64, .duplicates = kDuplicates, .when_full = kWhenFull};

  static void listcheck_operations(listcheck::Operations<Table>& ops) {
    ops.add("put", does::insert,
            [](Table& t, Key key, int value) { return t.p.put(key, value, kDuplicates, kWhenFull); });
    ops.add("get", does::find,
            [](Table& t, Key key) { return t.p.place_of(key).is_used ? &t.p.place_of(key).value : nullptr; });
    ops.add("take", does::remove, [](Table& t, Key key) { return t.p.take(key); });
    ops.add("clear", does::clear, [](Table& t) { t.p = {}; });
    ops.add("bump", listcheck::takes(listcheck::a_key), &Table::bump,
            [](listcheck::Entries& entries, Key key) { entries[key] = entries[key] == 0 ? 1 : 0; })
        .when([](const listcheck::Entries& entries, Key key) {
          return entries.size() < kRoom || entries.contains(key);
        });
    if constexpr (kShows != Shows::nothing) ops.size([](Table& t) { return t.p.size; });
    if constexpr (kShows == Shows::entries)
      ops.entries([](Table& t, auto visit) {
        t.each([&](auto& place, int slot) { visit(place.key, place.value, slot); });
      });
    if constexpr (kShows == Shows::keys)
      ops.keys([](Table& t, auto visit) { t.each([&](auto& place, int) { visit(place.key); }); });
  }

  // It changes as the table grows.
  std::size_t bucket(Key key) const { return p.home(key); }

  void bump(Key key) {
    if (!p.place_of(key).is_used) p.put(key, fault_is("bumps-from-one") ? 1 : 0, kDuplicates, kWhenFull);
    p.place_of(key).value = p.place_of(key).value == 0 ? 1 : 0;
  }

  void each(auto visit) {
    for (int slot = 0; slot < 8; ++slot) {
      if (p.places[slot].is_used) visit(p.places[slot], slot);
    }
  }

  Probing p;
};

using Evicting = Table<Shows::entries, Duplicates::refuse, WhenFull::drop_any>;

}  // namespace

LISTCHECK_SUBJECT(Table<Shows::entries>, "table");
LISTCHECK_SUBJECT(Table<Shows::keys>, "table-keys");
LISTCHECK_SUBJECT(Table<Shows::nothing>, "table-unread");
LISTCHECK_SUBJECT(Evicting, "table-drop-any");
