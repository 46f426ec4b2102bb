#include "machine/run/memory.hpp"

#include <bit>
#include <functional>

#include "machine/cpu/instruction.hpp"

namespace listcheck::detail {

void Memory::resize(std::uint32_t cells) {
  if (cells == cells_.size()) return;
  cells_.resize(cells);
  baseline_.resize(cells);
  kinds_.resize(cells / kPageSize);
  log_ = std::make_unique_for_overwrite<Physical[]>(cells + 1);
  journal_ = std::make_unique_for_overwrite<Physical[]>(cells);
}

void Memory::load_machine(const Hardware& hardware) {
  constexpr Cell kUnloadedRom = kGuarded | kPushGuarded | kTrap, kOpenBus = 0xFF;
  for (const Banks& banks : space().memories()) {
    using Kind = Banks::Kind;
    if (banks.kind == Kind::ram) continue;
    const std::uint32_t first = index_of(banks.first), size = banks.size * banks.count;
    std::fill_n(cells_.begin() + first, size, kUnloadedRom | (banks.kind == Kind::nothing ? kOpenBus : 0));
    std::fill_n(kinds_.begin() + first / kPageSize, size / kPageSize,
                banks.kind == Kind::rom  ? Region::rom
                : banks.kind == Kind::io ? Region::ignored
                                         : Region::nothing);
  }
  std::copy(hardware.registers.begin(), hardware.registers.end(),
            cells_.begin() + index_of(kFirstMapperCell));
  for (const Hardware::Rule& rule : hardware.on_write) {
    for (std::uint32_t address = rule.range.first; rule.space == Space::memory && address <= rule.range.last;
         ++address)
      guards_[address] = kBothGuards | kDecoded;
  }
}

void Memory::protect(const std::vector<Range>& ranges, Region region) {
  for_each_address(ranges, [&](std::uint16_t address) {
    regions_[address] = region;
    guards_[address] |= kBothGuards;
  });
  for_each_cell(space(), ranges, [this](Physical at) {
    set_flags(at, kUnwritten, false);
    if (!has(at, kLoaded)) set_flags(at, kTrap, true);
  });
}

void Memory::load(const Descriptor& descriptor) {
  const MemoryMap& map = descriptor.memory;
  const Hardware& hardware = descriptor.hardware;
  mapper_ = Mapper(hardware);
  resize(space().cells());
  logged_ = journalled_ = 0;
  std::fill(cells_.begin(), cells_.end(), kUnwritten);
  std::fill(kinds_.begin(), kinds_.end(), Region::ram);
  regions_.fill(Region::ram);
  guards_.fill(0);
  load_machine(hardware);
  for_each_cell(space(), map.zeroed, [this](Physical at) { set_flags(at, kUnwritten, false); });
  for (const Image& image : descriptor.images) {
    for_each_loaded(image, space(), [this](Physical at, std::uint8_t byte) {
      cells_[index_of(at)] = (cell(at) & (kGuarded | kPushGuarded)) | kLoaded | byte;
    });
  }
  for (const std::vector<Range>* io : {&hardware.io, &map.io}) {
    for_each_address(*io, [this](std::uint16_t address) {
      if (space().switched_at(address) == nullptr) set_flags(at(address), kLoaded | kByte, false);
    });
  }

  // A write to a cartridge is dropped, and is stray only where `writable` leaves it out.
  for_each_address(map.cartridge, [&](std::uint16_t address) {
    regions_[address] = map.writable ? Region::rom : Region::cartridge;
    guards_[address] |= kBothGuards;
  });
  for_each_address(map.writable.value_or(std::vector<Range>()), [this](std::uint16_t address) {
    if (regions_[address] == Region::rom) regions_[address] = Region::cartridge;
  });
  protect(hardware.io, Region::ignored);
  protect(map.rom, Region::rom);
  protect(map.ignore_writes, Region::ignored);
  protect(map.io, Region::ignored);

  // The cores fetch a whole instruction from the bank of its first byte, which will not do at a bank's end.
  const auto trap_before = [this](std::uint32_t edge) {
    space().for_each_cell(Range{static_cast<std::uint16_t>(edge - (kLongestInstruction - 1)),
                                static_cast<std::uint16_t>(edge - 1)},
                          [this](Physical at) { set_flags(at, kTrap, true); });
  };
  for (const Window& window : space().windows()) {
    std::uint32_t smallest = window.range.size();
    for (const std::uint8_t memory : window.memories)
      smallest = std::min(smallest, space().memories()[memory].size);
    for (std::uint32_t edge = window.range.first; edge <= window.range.last; edge += smallest)
      trap_before(edge);
    trap_before(window.range.last + 1);
  }
  for (const BusWrite write : hardware.start) {
    if (!write_to_mapper(write) && write.space == Space::memory) store(write.address, write.byte);
  }
}

bool Memory::is_writable(Location at) const {
  if ((guards_[at.address()] & kUnwritable) == 0) return true;
  const std::span<const Window> windows = space().windows();
  const Banks* banks = space().memory_of(at);
  // Through a window that stays as it is, or one that follows the same registers.
  return banks != nullptr && std::any_of(windows.begin(), windows.end(), [&](const Window& window) {
           const auto& wiring = mapper_.hardware().wiring;
           if (window.is_switched && wiring[&window - windows.data()].registers !=
                                         wiring[space().window_at(at.address()) - windows.data()].registers)
             return false;
           const std::int64_t offset = at.cell() - written_at(window.range.first).cell();
           for (std::int64_t address = window.range.first + offset;
                offset >= 0 && address <= window.range.last; address += banks->size) {
             if (written_at(address) == at && (guards_[address] & kUnwritable) == 0) return true;
           }
           return false;
         });
}

void Memory::restrict_writes(const std::vector<Range>& ranges, Range stack) {
  std::vector<std::uint8_t> added(kAddresses, kUnwritable | kBothGuards);
  std::fill_n(added.begin() + stack.first, stack.size(), kUnwritable | kGuarded >> 8);
  for_each_address(ranges, [&](std::uint16_t address) { added[address] = 0; });
  std::transform(added.begin(), added.end(), guards_.begin(), guards_.begin(), std::bit_or<std::uint8_t>());
}

bool Memory::write_to_mapper(BusWrite write, bool is_again) {
  const Physical under = mapper_.writes().cell(write.address);
  const Mapper::Effect effect = mapper_.write(write, is_again);
  for (RegisterSet left = effect.changed; left != 0; left &= left - 1)
    store(kFirstMapperCell + std::countr_zero(left), mapper_.get(std::countr_zero(left)));
  if (effect.is_stored && kinds_[index_of(under) / kPageSize] == Region::ram) store(under, effect.stored);
  return effect.is_taken;
}

std::vector<Physical> Memory::mapper_cells() const {
  std::vector<Physical> cells;
  const Hardware& hardware = mapper_.hardware();
  for (std::uint32_t reg = 0; reg < hardware.registers.size(); ++reg) cells.push_back(kFirstMapperCell + reg);
  for (const Hardware::Rule& rule : hardware.on_write) {
    for (std::uint32_t address = rule.range.first; rule.value && address <= rule.range.last; ++address)
      cells.push_back(written_at(address));
  }
  return cells;
}

void Memory::fill_unwritten(std::uint8_t byte) {
  for (std::size_t index = 0; index < cells_.size(); ++index) {
    // Without a branch, so that it vectorises.
    const Cell mask = (cells_[index] & kUnwritten) != 0 ? kByte : 0;
    cells_[index] = (cells_[index] & ~mask) | (byte & mask);
    baseline_[index] = (baseline_[index] & ~mask) | (byte & mask);
  }
}

void Memory::take_baseline() {
  for (const std::span<const Physical> written : {log(), journal()}) {
    for (const Physical at : written) set_flags(at, kLogged | kJournalled, false);
  }
  logged_ = journalled_ = 0;
  baseline_ = cells_;
}

void Memory::rewind() {
  for (const Physical at : log()) cells_[index_of(at)] = baseline_[index_of(at)] | kLogged;
  for (const Physical at : journal()) {
    if (has(at, kLogged)) continue;
    const bool is_watched = has(at, kWatched);
    cells_[index_of(at)] = baseline_[index_of(at)] | (is_watched ? kLogged : 0);
    if (is_watched) log_[logged_++] = at;
  }
  journalled_ = 0;
  for (std::uint32_t reg = 0; reg < mapper_.hardware().registers.size(); ++reg)
    tell_mapper(kFirstMapperCell + reg);
}

}  // namespace listcheck::detail
