// A doubly linked list per object type, over a structure of byte arrays. Slot 0 is null, and is never used.
#pragma once

#include <array>
#include <cstdint>

namespace soa_roots {

enum class Fault {
  none,
  spins_when_full,  // the scan for a free slot has no way out
  trusts_type,      // removal believes the type that it is given
};

template <int kSlots, int kTypes, Fault kFault = Fault::none>
struct Objects {
  static_assert(kSlots >= 2 && kSlots <= 256);
  static constexpr std::uint8_t kNoSymbol = '-';

  void init() {
    used.fill(0);
    symbol.fill(kNoSymbol);
    next.fill(0);
    prev.fill(0);
    root.fill(0);
    cursor = 0;
  }

  // Gives the slot, or 0 when all are used.
  std::uint8_t add(int type, std::uint8_t new_symbol) {
    const std::uint8_t slot = find_unused();
    if (slot == 0) return 0;
    cursor = slot;
    used[slot] = 1;
    symbol[slot] = new_symbol;
    next[slot] = root[type];
    prev[slot] = 0;
    if (root[type] != 0) prev[root[type]] = slot;
    root[type] = slot;
    return slot;
  }

  // Does nothing to an unused slot.
  void remove(int type, std::uint8_t slot) {
    if (used[slot] == 0) return;
    if (kFault == Fault::trusts_type && next[root[type]] == 0) {
      root[type] = 0;
    } else {
      (prev[slot] != 0 ? next[prev[slot]] : root[type]) = next[slot];
      if (next[slot] != 0) prev[next[slot]] = prev[slot];
    }
    used[slot] = next[slot] = prev[slot] = 0;
    symbol[slot] = kNoSymbol;
  }

  std::uint8_t find_unused() const {
    int slot = cursor;
    for (int left = kSlots - 1; left > 0; left -= kFault == Fault::spins_when_full ? 0 : 1) {
      if (++slot == kSlots) slot = 1;
      if (used[slot] == 0) return static_cast<std::uint8_t>(slot);
    }
    return 0;
  }

  std::array<std::uint8_t, kSlots> used, symbol, next, prev;
  std::array<std::uint8_t, kTypes> root;
  std::uint8_t cursor;
};

}  // namespace soa_roots
