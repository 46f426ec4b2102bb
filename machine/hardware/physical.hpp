// Where a byte really lies, as against the 16-bit address through which the CPU sees it for the time being.
#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <optional>

#include "machine/cpu/cpu.hpp"

namespace listcheck::detail {

// Of the CPU's addresses, both ends included.
struct Range {
  std::uint16_t first = 0;
  std::uint16_t last = 0;

  bool has(std::uint32_t address) const { return address >= first && address <= last; }
  std::uint32_t size() const { return last + 1U - first; }
};

// The number of a cell. The first 64 KiB are the memory that no window covers, and the banks follow.
enum class Physical : std::uint32_t {};

inline constexpr std::uint32_t kMostCells = 1 << 24;
// A window begins and ends at a multiple of this.
inline constexpr std::uint32_t kPageSize = 0x100;

constexpr std::uint32_t index_of(Physical cell) { return static_cast<std::uint32_t>(cell); }
constexpr Physical operator+(Physical cell, std::int64_t distance) {
  return static_cast<Physical>(index_of(cell) + distance);
}
constexpr std::int64_t operator-(Physical left, Physical right) {
  return std::int64_t{index_of(left)} - index_of(right);
}

// A cell, with the address through which it was reached. Two are equal if their cells are.
class Location {
 public:
  constexpr Location() = default;
  // The two share their low byte.
  constexpr Location(std::uint16_t address, Physical cell)
      : bits_(std::uint32_t{address} >> 8 << 24 | index_of(cell)) {}

  constexpr std::uint16_t address() const { return bits_ >> 24 << 8 | (bits_ & 0xFF); }
  constexpr Physical cell() const { return Physical{bits_ % kMostCells}; }
  constexpr operator Physical() const { return cell(); }  // NOLINT(google-explicit-constructor)

  constexpr bool operator==(const Location& other) const { return cell() == other.cell(); }
  constexpr std::strong_ordering operator<=>(const Location& other) const { return cell() <=> other.cell(); }

 private:
  std::uint32_t bits_ = 0;
};

// Of an address that no window covers.
constexpr Location unbanked(std::uint16_t address) { return {address, Physical{address}}; }

// An address that a descriptor gives, perhaps in one bank only.
struct BankedAddress {
  std::uint16_t address = 0;
  std::optional<Physical> cell;

  bool is_at(Location location) const {
    return cell ? *cell == location.cell() : address == location.address();
  }
};

struct PageTable {
  [[gnu::always_inline]] Physical cell(std::uint16_t address) const {
    return Physical{offsets[address / kPageSize] + address};
  }
  Location at(std::uint16_t address) const { return {address, cell(address)}; }
  Location at(BankedAddress place) const { return {place.address, place.cell.value_or(cell(place.address))}; }

  std::array<std::uint32_t, kAddresses / kPageSize> offsets{};  // of each page's cells from its addresses
};

inline constexpr PageTable kUnbankedPages;

}  // namespace listcheck::detail
