// Subjects without nodes for the tests of reports: as large as they get, and with the widest numbers.
#pragma once

#include <array>
#include <listcheck/listcheck.hpp>

// Setting a 9 changes the next item instead. `fill` adds as many items as one step may.
struct LongSequence {
  static constexpr listcheck::SequenceShape shape{.capacity = 65535};

  static void fill(listcheck::Values& values) {
    for (int left = 1024; left > 0 && values.size() < shape.capacity; --left)
      values.push_back(values.size() % 7);
  }

  static void listcheck_operations(listcheck::Operations<LongSequence>& ops) {
    ops.add("push_back", listcheck::does::push_back, [](LongSequence& s, int value) {
      return s.items.size() < shape.capacity && (s.items.push_back(value), true);
    });
    ops.add("set_at", listcheck::does::set_at, [](LongSequence& s, std::size_t position, int value) {
      s.items[value == 9 ? (position + 1) % s.items.size() : position] = value;
    });
    ops.add(
        "fill", listcheck::takes(), [](LongSequence& s) { fill(s.items); }, fill);
    ops.size([](LongSequence& s) { return s.items.size(); });
    ops.item([](LongSequence& s, int position) { return s.items[position]; });
  }

  listcheck::Values items;
};

// It has no slots, and forgets an entry whose value is 9 or more, unless that is the greatest.
struct WideTable {
  static constexpr listcheck::TableShape shape{.capacity = 8, .key_bits = 64, .value_bits = 64};

  static void listcheck_operations(listcheck::Operations<WideTable>& ops) {
    ops.add("insert", listcheck::does::insert, [](WideTable& t, std::uint64_t key, std::uint64_t value) {
      const bool forgets = value >= 9 && value != UINT64_MAX;
      return t.entries.size() < shape.capacity && (forgets || t.entries.emplace(key, value).second);
    });
    ops.entries([](WideTable& t, auto visit) {
      for (const auto& [key, value] : t.entries) visit(key, value);
    });
  }

  listcheck::Entries entries;
};

// A request of 9 bytes overlaps the last block, one of 10 is refused, and one of 11 damages the last block.
template <bool kIsFaulty>
struct WideArena {
  static constexpr listcheck::ArenaShape shape{.slack = 0, .blocks = 40};

  static void listcheck_operations(listcheck::Operations<WideArena>& ops) {
    ops.add("alloc", listcheck::does::alloc, &WideArena::take);
    ops.add("clear", listcheck::does::clear, [](WideArena& a) { a.used = 0; });
    ops.arena([](WideArena & a) -> auto& { return a.bytes; });
  }

  void* take(std::size_t size) {
    if (size > bytes.size() - used || (kIsFaulty && size == 10)) return nullptr;
    if (kIsFaulty && used >= 2 && size == 9) used -= 2;
    if (kIsFaulty && used >= 2 && size == 11) bytes[used - 2] = 0;
    used += size;
    return &bytes[used - size];
  }

  std::array<std::uint8_t, 0x10000> bytes;
  std::size_t used = 0;
};
