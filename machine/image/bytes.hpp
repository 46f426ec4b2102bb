#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace listcheck::detail {

// The little-endian number of `width` bytes at an offset. Bytes past the end count as 0.
inline std::uint64_t little_endian(std::string_view bytes, std::size_t offset, std::size_t width) {
  const std::string_view field = offset < bytes.size() ? bytes.substr(offset, width) : std::string_view();
  std::uint64_t number = 0;
  for (auto byte = field.rbegin(); byte != field.rend(); ++byte) {
    number = number << 8 | static_cast<unsigned char>(*byte);
  }
  return number;
}

inline bool is_elf(std::string_view bytes) { return bytes.starts_with("\177ELF"); }

// The magic number alone is also two Z80 instructions, so the first section's header is checked too.
inline bool is_z80_coff(std::string_view bytes) {
  constexpr std::size_t kFileHeader = 20, kOptionalHeader = 28;
  const std::uint64_t optional = little_endian(bytes, 16, 2);
  return bytes.starts_with("\x5A\x80") && (optional == 0 || optional == kOptionalHeader) &&
         little_endian(bytes, 3, 1) == 0 && little_endian(bytes, kFileHeader + optional, 1) == '.';
}

}  // namespace listcheck::detail
