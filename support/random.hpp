#pragma once

#include <cstdint>

namespace listcheck::detail {

// Wyrand: one multiplication, and the same numbers from a seed on every platform, which the standard
// distributions do not promise. Saved traces seed their noise with it, so it must never change.
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) {}

  std::uint64_t next() {
    state_ += 0xA0761D6478BD642F;
    const auto product = static_cast<__uint128_t>(state_) * (state_ ^ 0xE7037ED1A0B428DB);
    return static_cast<std::uint64_t>(product >> 64) ^ static_cast<std::uint64_t>(product);
  }

  // 0 to bound - 1; 0 when the bound is 0.
  std::uint32_t below(std::uint64_t bound) {
    return static_cast<std::uint32_t>((next() >> 32) * bound >> 32);
  }
  bool one_in(std::uint32_t count) { return below(count) == 0; }

 private:
  std::uint64_t state_;
};

}  // namespace listcheck::detail
