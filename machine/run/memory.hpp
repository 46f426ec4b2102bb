// The memory that a subject runs in: physical cells behind the mapper's page tables. Each byte shares a cell
// with its flags, so that an access and its checks cost one load.
//
// Writes are kept track of twice: the log holds the cells written since it was last drained, and the journal
// those that may differ from the baseline. Neither holds a cell twice. The mapper's registers are cells too.
//
// What takes a 16-bit address goes through the mapping of the moment.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "machine/descriptor/descriptor.hpp"
#include "machine/hardware/mapper.hpp"

namespace listcheck::detail {

class Memory {
 public:
  using Cell = std::uint16_t;

  static constexpr Cell kByte = 0xFF;
  static constexpr Cell kUnwritten = 0x100;    // reading it is a fault
  static constexpr Cell kGuarded = 0x200;      // a write may be a fault, or be dropped
  static constexpr Cell kPushGuarded = 0x400;  // and so may a push
  static constexpr Cell kTrap = 0x800;         // the core leaves what begins here to the machine
  static constexpr Cell kLoaded = 0x1000;      // by an image
  static constexpr Cell kWatched = 0x2000;     // a described field reads it
  static constexpr Cell kLogged = 0x4000;
  static constexpr Cell kJournalled = 0x8000;

  // `cartridge` is a ROM whose mapper no machine describes; `nothing`, a window in which no memory answers.
  enum class Region : std::uint8_t { ram, rom, ignored, cartridge, nothing };

  Memory() { resize(kAddresses); }

  // As at power-on: the machine, the images and [memory], all but `writable`. `descriptor` must outlive this.
  void load(const Descriptor& descriptor);

  const Mapper& mapper() const { return mapper_; }
  const AddressSpace& space() const { return mapper_.hardware().space; }
  Location at(std::uint16_t address) const { return mapper_.reads().at(address); }
  Location written_at(std::uint16_t address) const { return mapper_.writes().at(address); }

  Cell cell(Physical cell) const { return cells_[index_of(cell)]; }
  bool has(Physical at, Cell flags) const { return (cell(at) & flags) != 0; }
  std::uint8_t byte(Physical at) const { return cell(at) & kByte; }
  Cell cell(std::uint16_t address) const { return cell(mapper_.reads().cell(address)); }
  bool has(std::uint16_t address, Cell flags) const { return (cell(address) & flags) != 0; }
  std::uint8_t byte(std::uint16_t address) const { return cell(address) & kByte; }
  std::uint16_t word(std::uint16_t address) const { return byte(address) | byte(address + 1) << 8; }
  Region region(Location at) const {
    const Region given = regions_[at.address()];
    return given != Region::ram ? given : kinds_[index_of(at) / kPageSize];
  }
  Region region(std::uint16_t address) const { return region(written_at(address)); }
  // Whether the CPU may run what is there.
  bool is_code(Location at) const {
    return !has(at, kUnwritten) && (has(at, kLoaded) || region(at) == Region::ram);
  }
  // For a Frame.
  const Cell* cells() const { return cells_.data(); }

  // Flags are part of the baseline, so they are set before it is taken.
  void set_flags(Physical at, Cell flags, bool on) {
    Cell& cell = cells_[index_of(at)];
    cell = on ? cell | flags : cell & ~flags;
  }

  void set_lasting_flags(Physical at, Cell flags, bool on) {
    set_flags(at, flags, on);
    Cell& cell = baseline_[index_of(at)];
    cell = on ? cell | flags : cell & ~flags;
  }

  // Gives each unwritten cell that byte, in the baseline too. It stays unwritten.
  void fill_unwritten(std::uint8_t byte);

  // [memory] and the mapper guard addresses, whichever bank is there. `guard` is kGuarded or kPushGuarded.
  [[gnu::always_inline]] bool is_guarded(std::uint16_t address, Cell guard) const {
    return ((cell(mapper_.writes().cell(address)) >> 8 | guards_[address]) & guard >> 8) != 0;
  }
  // The mapper may take a write there.
  bool is_decoded(std::uint16_t address) const { return (guards_[address] & kDecoded) != 0; }
  // Of RAM. `writable` also covers a mirror of what it names.
  bool is_writable(Location at) const;
  // Leaves only `ranges` writable, and pushes onto `stack` unchecked.
  void restrict_writes(const std::vector<Range>& ranges, Range stack);

  // A cell's byte, and whether it is unwritten.
  Cell content(Physical at) const { return cell(at) & (kByte | kUnwritten); }
  Cell content_at_baseline(Physical at) const { return baseline_[index_of(at)] & (kByte | kUnwritten); }
  void put_content(Physical at, Cell wanted) {
    if (content(at) == wanted) return;
    store(at, static_cast<std::uint8_t>(wanted));
    cells_[index_of(at)] |= wanted & kUnwritten;
    tell_mapper(at);
  }
  std::span<const Physical> log() const { return {log_.get(), logged_}; }
  std::span<const Physical> journal() const { return {journal_.get(), journalled_}; }

  // Whatever guards the cell.
  [[gnu::always_inline]] void store(Physical at, std::uint8_t byte) {
    Cell& cell = cells_[index_of(at)];
    const Cell before = cell;
    log_[logged_] = at;
    logged_ += (before & kLogged) == 0 ? 1 : 0;
    cell = (before & ~(kByte | kUnwritten)) | kLogged | byte;
  }
  [[gnu::always_inline]] void store(std::uint16_t address, std::uint8_t byte) {
    store(mapper_.writes().cell(address), byte);
  }

  void store_bytes(std::uint16_t address, unsigned count, Number value) {
    for (unsigned i = 0; i < count; ++i) store(address + i, static_cast<std::uint8_t>(value >> 8 * i));
  }

  // Says whether the write was the mapper's.
  bool write_to_mapper(BusWrite write, bool is_again = false);
  std::optional<std::uint8_t> read_port(std::uint16_t port) { return mapper_.read_port(port); }
  void selection(std::uint16_t address, std::uint32_t bank, std::vector<BusWrite>& writes) {
    mapper_.selection(address, bank, writes);
  }
  // The cells that hold the mapper's state: its registers, and the memory in which they read back.
  std::vector<Physical> mapper_cells() const;

  // Empties the log, and gives `visit` each watched cell that was in it.
  template <class Visit>
  void drain_log(Visit visit) {
    for (std::size_t i = 0; i < logged_; ++i) {
      const Physical at = log_[i];
      Cell now = cell(at) & ~kLogged;
      if ((now & kJournalled) == 0 && now != baseline_[index_of(at)]) {
        journal_[journalled_++] = at;
        now |= kJournalled;
      }
      cells_[index_of(at)] = now;
      if ((now & kWatched) != 0) visit(at);
    }
    logged_ = 0;
  }

  void drain_log() {
    drain_log([](Physical) {});
  }

  // Makes the present content the baseline, and forgets the log.
  void take_baseline();
  // The same for one cell, with another memory's content. The log and the journal must be empty.
  void take_into_baseline(Physical at, const Memory& source) {
    cells_[index_of(at)] = baseline_[index_of(at)] = (cell(at) ^ content(at)) | source.content(at);
    tell_mapper(at);
  }
  // Back to the baseline, at the cost of what was written. The log keeps what this changes.
  void rewind();

 private:
  // Bits of `guards_`, beside the high bytes of kGuarded and kPushGuarded.
  static constexpr std::uint8_t kBothGuards = (kGuarded | kPushGuarded) >> 8, kDecoded = 0x10,
                                kUnwritable = 0x20;

  void resize(std::uint32_t cells);
  void load_machine(const Hardware& hardware);
  void protect(const std::vector<Range>& ranges, Region region);
  void tell_mapper(Physical changed) {
    if (const std::uint32_t reg = index_of(changed) - index_of(kFirstMapperCell); reg < kMostRegisters)
      mapper_.put(reg, byte(changed));
  }

  Mapper mapper_;
  std::vector<Cell> cells_, baseline_;
  std::size_t logged_ = 0;
  std::size_t journalled_ = 0;
  // Arrays, so that only the part that gets used costs memory.
  std::unique_ptr<Physical[]> log_, journal_;
  std::vector<Region> kinds_;  // by page of cells
  std::array<std::uint8_t, kAddresses> guards_{};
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

// The same for their cells in every bank. One that two windows can show may come twice.
template <class Visit>
void for_each_cell(const AddressSpace& space, std::vector<Range> ranges, Visit visit) {
  std::sort(ranges.begin(), ranges.end(), [](Range left, Range right) { return left.first < right.first; });
  std::uint32_t next = 0;
  for (const Range range : ranges) {
    if (next > range.last) continue;
    space.for_each_cell(
        Range{static_cast<std::uint16_t>(std::max<std::uint32_t>(next, range.first)), range.last}, visit);
    next = range.last + 1;
  }
}

}  // namespace listcheck::detail
