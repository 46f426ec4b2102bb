#include "machine/run/memory.hpp"

namespace listcheck::detail {

void Memory::load(const Descriptor& descriptor) {
  const MemoryMap& map = descriptor.memory;
  logged_ = journalled_ = 0;
  cells_.fill(kUnwritten);
  regions_.fill(Region::ram);
  for_each_address(map.zeroed, [this](std::uint16_t address) { cells_[address] = 0; });
  for (const Image& image : descriptor.images) {
    for (const Segment& segment : image.segments) {
      std::uint16_t address = segment.address;
      for (const std::uint8_t byte : segment.bytes) cells_[address++] = kLoaded | byte;
    }
  }
  for_each_address(map.io, [this](std::uint16_t address) { cells_[address] = 0; });

  const auto protect = [this](const std::vector<Range>& ranges, Region region) {
    for_each_address(ranges, [&](std::uint16_t address) {
      regions_[address] = region;
      set_flags(address, kUnwritten, false);
      set_flags(address, kGuarded | kPushGuarded | (has(address, kLoaded) ? 0 : kTrap), true);
    });
  };
  // A write to a cartridge is dropped, and is stray only where `writable` leaves it out.
  for_each_address(map.cartridge, [&](std::uint16_t address) {
    regions_[address] = map.writable ? Region::rom : Region::cartridge;
    set_flags(address, kGuarded | kPushGuarded, true);
  });
  for_each_address(map.writable.value_or(std::vector<Range>()), [this](std::uint16_t address) {
    if (regions_[address] == Region::rom) regions_[address] = Region::cartridge;
  });
  protect(map.rom, Region::rom);
  protect(map.ignore_writes, Region::ignored);
  protect(map.io, Region::ignored);
}

void Memory::take_baseline() {
  for (Cell& each : cells_) each &= ~(kLogged | kJournalled);
  logged_ = journalled_ = 0;
  baseline_ = cells_;
}

void Memory::rewind() {
  for (std::uint32_t i = 0; i < logged_; ++i) cells_[log_[i]] = baseline_[log_[i]] | kLogged;
  for (std::uint32_t i = 0; i < journalled_; ++i) {
    const std::uint16_t address = journal_[i];
    if (has(address, kLogged)) continue;
    const bool is_watched = has(address, kWatched);
    cells_[address] = baseline_[address] | (is_watched ? kLogged : 0);
    if (is_watched) log_[logged_++] = address;
  }
  journalled_ = 0;
}

}  // namespace listcheck::detail
