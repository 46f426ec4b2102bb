#include "machine/image/headers.hpp"

#include "machine/cpu/cpu.hpp"
#include "machine/image/bytes.hpp"

namespace listcheck::detail {
namespace {

std::uint64_t big_endian(std::string_view bytes, std::size_t offset, std::size_t width) {
  std::uint64_t number = 0;
  for (std::size_t at = offset; at < offset + width; ++at) number = number << 8 | little_endian(bytes, at, 1);
  return number;
}

}  // namespace

// Each piece has its first and last address before it. $FFFF comes before the first, and may before any
// other.
std::vector<Piece> pieces_of_xex(std::string_view bytes) {
  constexpr std::uint64_t kMark = 0xFFFF;
  std::vector<Piece> pieces;
  if (little_endian(bytes, 0, 2) != kMark) return {};
  for (std::size_t offset = 0; offset < bytes.size(); offset += pieces.back().size) {
    if (little_endian(bytes, offset, 2) == kMark) offset += 2;
    const std::uint64_t first = little_endian(bytes, offset, 2), last = little_endian(bytes, offset + 2, 2);
    offset += 4;
    if (first == kMark || last < first || offset + (last - first) >= bytes.size()) return {};
    pieces.push_back({static_cast<std::uint16_t>(first), offset, last - first + 1});
  }
  return pieces;
}

// A table of entries, of which one is the program and one has ProDOS's auxiliary type: the load address.
std::vector<Piece> pieces_of_apple_single(std::string_view bytes) {
  constexpr std::size_t kCountAt = 24, kFirstEntry = 26, kEntrySize = 12, kInfoSize = 8;
  constexpr std::uint64_t kDataFork = 1, kProDosInfo = 11, kSystemFile = 0xFF, kSystemAddress = 0x2000;
  Piece piece;
  std::uint64_t address = kAddresses;
  for (std::size_t entry = 0; entry < big_endian(bytes, kCountAt, 2); ++entry) {
    const std::size_t at = kFirstEntry + entry * kEntrySize;
    const std::uint64_t id = big_endian(bytes, at, 4), offset = big_endian(bytes, at + 4, 4),
                        size = big_endian(bytes, at + 8, 4);
    if (at + kEntrySize > bytes.size() || offset + size > bytes.size()) return {};
    if (id == kDataFork) piece = {0, offset, size};
    if (id == kProDosInfo && size >= kInfoSize)
      address =
          big_endian(bytes, offset + 2, 2) == kSystemFile ? kSystemAddress : big_endian(bytes, offset + 4, 4);
  }
  if (piece.size == 0 || address >= kAddresses) return {};
  piece.address = static_cast<std::uint16_t>(address);
  return {piece};
}

}  // namespace listcheck::detail
