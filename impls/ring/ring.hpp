// A keyboard's ring buffer. The count tells full from empty, so every byte is usable.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

namespace ring {

template <int kCapacity>
struct Keys {
  static_assert(kCapacity >= 1 && kCapacity <= 255);

  bool put(std::uint8_t key) {
    if (count == kCapacity) return false;
    at(count++) = key;
    return true;
  }

  std::optional<std::uint8_t> get() {
    if (count == 0) return std::nullopt;
    const std::uint8_t key = at(0);
    first = (first + 1U) % kCapacity;
    --count;
    return key;
  }

  std::uint8_t& at(unsigned position) { return bytes[(first + position) % kCapacity]; }

  std::array<std::uint8_t, kCapacity> bytes{};
  std::uint8_t first = 0;
  std::uint8_t count = 0;
};

}  // namespace ring
