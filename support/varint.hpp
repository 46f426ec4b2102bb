// Numbers in as few bytes as they need, seven bits to a byte. The caller sees to it that there is room.
#pragma once

#include <cstddef>
#include <cstdint>

namespace listcheck::detail {

inline constexpr std::size_t kLongestVarint = 10;

[[gnu::always_inline]] inline void put_varint(std::uint8_t*& out, std::uint64_t number) {
  for (; number >= 0x80; number >>= 7) *out++ = static_cast<std::uint8_t>(number | 0x80);
  *out++ = static_cast<std::uint8_t>(number);
}

[[gnu::always_inline]] inline std::uint64_t take_varint(const std::uint8_t*& in) {
  std::uint64_t number = 0;
  for (unsigned shift = 0; shift < 64; shift += 7) {
    const std::uint8_t byte = *in++;
    number |= std::uint64_t{byte & 0x7FU} << shift;
    if (byte < 0x80) break;
  }
  return number;
}

}  // namespace listcheck::detail
