#pragma once

#include "bench/faults/planted.hpp"
#include "impls/soa-roots/adapter.hpp"

namespace bench {

struct PlantedSoaRoots : soa_roots::Full<> {
  std::uint8_t push_front(int list, int value) {
    auto& [used, symbol, next, prev, root, cursor] = objects;
    const std::uint8_t slot = find_unused();
    if (slot == 0) return 0;
    cursor = slot;
    used[slot] = 1;
    symbol[slot] = static_cast<std::uint8_t>(value);
    next[slot] = root[list];
    prev[slot] = 0;
    if (!has("soa-roots/no-back-link") && (has("soa-roots/writes-slot-zero") || root[list] != 0))
      prev[root[list]] = slot;
    root[list] = slot;
    return slot;
  }

  void remove(int list, std::uint8_t slot) {
    auto& [used, symbol, next, prev, root, cursor] = objects;
    const bool is_unused = has("soa-roots/dash-means-unused") ? symbol[slot] == '-' : used[slot] == 0;
    if (!has("soa-roots/unguarded-remove") && is_unused) return;
    const std::uint8_t before = has("soa-roots/six-bit-link") ? prev[slot] & 63 : prev[slot];
    if (before == 0) {
      root[list] = next[slot];
    } else {
      next[before] = has("soa-roots/cuts-middle") ? 0 : next[slot];
    }
    if (next[slot] != 0 && !(has("soa-roots/stale-prev") && before == 0)) prev[next[slot]] = before;
    used[slot] = next[slot] = prev[slot] = 0;
    symbol[slot] = '-';
  }

  std::uint8_t find_unused() const {
    int slot = objects.cursor;
    for (int left = has("soa-roots/scans-one-short") ? 126 : 127;
         left > 0 || has("soa-roots/spins-when-full");) {
      if (++slot == 128) slot = has("soa-roots/wraps-to-zero") ? 0 : 1;
      if (objects.used[slot] == 0) return static_cast<std::uint8_t>(slot);
      left -= left > 0 ? 1 : 0;
    }
    return has("soa-roots/full-reuses-cursor") ? objects.cursor : 0;
  }
};

}  // namespace bench
