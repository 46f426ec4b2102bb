// The 64 KiB that a subject runs in. Each byte shares a cell with its flags, so that an access and its checks
// cost one load.
//
// Writes are kept track of twice: the log holds the addresses written since it was last drained, and the
// journal those that may differ from the baseline. Neither holds an address twice.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>

#include "machine/descriptor/descriptor.hpp"

namespace listcheck::detail {

class Memory {
 public:
  using Cell = std::uint16_t;

  static constexpr Cell kByte = 0xFF;
  static constexpr Cell kUnwritten = 0x100;    // reading it is a fault
  static constexpr Cell kGuarded = 0x200;      // a write may be a fault, or be dropped
  static constexpr Cell kPushGuarded = 0x400;  // and so may a push
  static constexpr Cell kTrap = 0x800;         // the CPU stops before it runs this
  static constexpr Cell kLoaded = 0x1000;      // by an image
  static constexpr Cell kWatched = 0x2000;     // a described field reads it
  static constexpr Cell kLogged = 0x4000;
  static constexpr Cell kJournalled = 0x8000;

  enum class Region : std::uint8_t { ram, rom, ignored, cartridge };

  // As at power-on: the images and [memory], all but `writable`.
  void load(const Descriptor& descriptor);

  Cell cell(std::uint16_t address) const { return cells_[address]; }
  bool has(std::uint16_t address, Cell flags) const { return (cells_[address] & flags) != 0; }
  std::uint8_t byte(std::uint16_t address) const { return cells_[address] & kByte; }
  std::uint16_t word(std::uint16_t address) const { return byte(address) | byte(address + 1) << 8; }
  Region region(std::uint16_t address) const { return regions_[address]; }
  // For a Frame.
  const Cell* cells() const { return cells_.data(); }

  // Flags are part of the baseline, so they are set before it is taken.
  void set_flags(std::uint16_t address, Cell flags, bool on) {
    cells_[address] = on ? cells_[address] | flags : cells_[address] & ~flags;
  }

  void set_lasting_flags(std::uint16_t address, Cell flags, bool on) {
    set_flags(address, flags, on);
    baseline_[address] = on ? baseline_[address] | flags : baseline_[address] & ~flags;
  }

  // A cell's byte, and whether it is unwritten.
  Cell content(std::uint16_t address) const { return cells_[address] & (kByte | kUnwritten); }
  Cell content_at_baseline(std::uint16_t address) const { return baseline_[address] & (kByte | kUnwritten); }
  void put_content(std::uint16_t address, Cell wanted) {
    if (content(address) == wanted) return;
    store(address, static_cast<std::uint8_t>(wanted));
    cells_[address] |= wanted & kUnwritten;
  }
  std::span<const std::uint16_t> log() const { return {log_.data(), logged_}; }
  std::span<const std::uint16_t> journal() const { return {journal_.data(), journalled_}; }

  // Whatever guards the address.
  [[gnu::always_inline]] void store(std::uint16_t address, std::uint8_t byte) {
    const Cell before = cells_[address];
    log_[logged_] = address;
    logged_ += (before & kLogged) == 0 ? 1 : 0;
    cells_[address] = (before & ~(kByte | kUnwritten)) | kLogged | byte;
  }

  void store_bytes(std::uint16_t address, unsigned count, Number value) {
    for (unsigned i = 0; i < count; ++i) store(address + i, static_cast<std::uint8_t>(value >> 8 * i));
  }

  // Empties the log, and gives `visit` each watched address that was in it.
  template <class Visit>
  void drain_log(Visit visit) {
    for (std::uint32_t i = 0; i < logged_; ++i) {
      const std::uint16_t address = log_[i];
      Cell now = cells_[address] & ~kLogged;
      if ((now & kJournalled) == 0 && now != baseline_[address]) {
        journal_[journalled_++] = address;
        now |= kJournalled;
      }
      cells_[address] = now;
      if ((now & kWatched) != 0) visit(address);
    }
    logged_ = 0;
  }

  void drain_log() {
    drain_log([](std::uint16_t) {});
  }

  // Makes the present content the baseline, and forgets the log.
  void take_baseline();
  // The same for one cell, with another memory's content. The log and the journal must be empty.
  void take_into_baseline(std::uint16_t address, const Memory& source) {
    cells_[address] = baseline_[address] = (cells_[address] ^ content(address)) | source.content(address);
  }
  // Back to the baseline, at the cost of what was written. The log keeps what this changes.
  void rewind();

 private:
  std::array<Cell, kAddresses> cells_{};
  std::uint32_t logged_ = 0;
  std::uint32_t journalled_ = 0;
  std::array<std::uint16_t, kAddresses + 1> log_{};
  std::array<std::uint16_t, kAddresses> journal_{};
  std::array<Cell, kAddresses> baseline_{};
  std::array<Region, kAddresses> regions_{};
};

// Calls `visit` once for each address that lies in any of the ranges, however they overlap.
template <class Visit>
void for_each_address(std::vector<Range> ranges, Visit visit) {
  std::sort(ranges.begin(), ranges.end(), [](Range left, Range right) { return left.first < right.first; });
  std::uint32_t next = 0;
  for (const Range range : ranges) {
    for (next = std::max<std::uint32_t>(next, range.first); next <= range.last; ++next) {
      visit(static_cast<std::uint16_t>(next));
    }
  }
}

}  // namespace listcheck::detail
