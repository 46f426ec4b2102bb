// Numbers in as few bytes as they need, seven bits to a byte: LEB128.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace listcheck::detail {

inline constexpr std::size_t kLongestVarint = 10;

// With a pointer, the caller sees to it that there is room.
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

inline void put_varint(std::string& bytes, std::uint64_t number) {
  std::array<std::uint8_t, kLongestVarint> buffer;
  std::uint8_t* end = buffer.data();
  put_varint(end, number);
  bytes.append(buffer.data(), end);
}

// For bytes from outside. Says whether they began with a whole number.
inline bool take_varint(std::string_view& bytes, std::uint64_t& number) {
  std::array<std::uint8_t, kLongestVarint> buffer{};
  std::copy_n(bytes.begin(), std::min(bytes.size(), buffer.size()), buffer.begin());
  const std::uint8_t* end = buffer.data();
  number = take_varint(end);
  const auto length = static_cast<std::size_t>(end - buffer.data());
  const bool is_whole = length <= bytes.size() && end[-1] < 0x80;
  bytes.remove_prefix(std::min(length, bytes.size()));
  return is_whole;
}

}  // namespace listcheck::detail
