#pragma once

#include "bench/faults/planted.hpp"
#include "impls/ring/adapter.hpp"

namespace bench {

// A ring whose index runs on, and is reduced at each use.
struct CountingRing {
  static constexpr int kRoom = 24;

  bool put(std::uint8_t key) {
    if (count < kRoom || has("ring/refusal-overwrites")) at(count) = key;
    if (count == kRoom) return false;
    ++count;
    return true;
  }

  std::optional<std::uint8_t> get() {
    if (count == 0) return std::nullopt;
    const std::uint8_t key = at(0);
    ++taken;
    --count;
    return key;
  }

  std::uint8_t& at(unsigned position) {
    const std::uint64_t index = taken + position;
    return bytes[(has("ring/index-in-a-byte") ? index & 0xFF : index) % kRoom];
  }

  std::array<std::uint8_t, kRoom> bytes{};
  std::uint64_t taken = 0;
  std::uint8_t count = 0;
};

using PlantedRing = ring::Adapter<CountingRing, CountingRing::kRoom>;

}  // namespace bench
