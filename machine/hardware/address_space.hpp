// A machine's memories, and the windows through which its CPU sees their banks. mapper.hpp switches them.
#pragma once

#include <algorithm>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "machine/hardware/physical.hpp"

namespace listcheck::detail {

// The mapper's registers are cells too, so that whatever saves and restores memory does the same for them.
inline constexpr Physical kFirstMapperCell{kAddresses};
inline constexpr std::uint32_t kMostRegisters = 32;
inline constexpr std::size_t kMostWindows = 16;

// A ROM, a RAM or a block of I/O: banks of one size.
struct Banks {
  enum class Kind : std::uint8_t { ram, rom, io, nothing };

  std::string name;
  Kind kind = Kind::ram;
  std::uint32_t size = 0;  // of each; a power of two
  std::uint32_t count = 0;
  std::vector<std::string> holds;  // the kinds of image that fill it
  Physical first{};

  bool has_bank(std::int64_t bank) const { return bank >= 0 && bank < count; }
  // A number past either end wraps, as with address lines that lead nowhere.
  [[gnu::always_inline]] Physical cell(Range window, std::int64_t bank, std::uint16_t address) const {
    if (!has_bank(bank)) [[unlikely]]
      bank = (bank % count + count) % count;
    const bool is_part_of_bank = std::uint32_t(window.first ^ window.last) < size;
    return first + (bank * size + ((address - (is_part_of_bank ? 0U : window.first)) & (size - 1)));
  }
};

struct Window {
  Range range;
  bool is_switched = false;
  std::vector<std::uint8_t> memories;  // that it may show
  std::uint8_t numbered = 0;           // the one whose banks a bare number means
  std::uint32_t zero = 0;              // the bank that it shows when 0 is selected
};

class AddressSpace {
 public:
  // What a window shows while none of its memories answers.
  static constexpr std::uint8_t kNothing = 0;

  // Gives its index.
  std::uint8_t add(Banks banks);
  // It must overlap no other.
  void add(Window window);
  void settle(std::size_t window, std::uint32_t zero) { windows_[window].zero = zero; }
  void settle(const PageTable& at_power_on) { at_power_on_ = at_power_on; }

  std::uint32_t cells() const { return cells_; }
  std::span<const Banks> memories() const { return memories_; }
  std::span<const Window> windows() const { return windows_; }
  const PageTable& at_power_on() const { return at_power_on_; }

  const Window* window_at(std::uint16_t address) const {
    const std::uint8_t number = window_by_page_[address / kPageSize];
    return number == 0 ? nullptr : &windows_[number - 1];
  }
  const Window* switched_at(std::uint16_t address) const {
    const Window* window = window_at(address);
    return window != nullptr && window->is_switched ? window : nullptr;
  }
  const Banks& banks_of(const Window& window) const { return memories_[window.numbered]; }
  // Null if none takes that kind of image.
  const Banks* holder_of(std::string_view kind) const;
  // Null outside the banks.
  const Banks* memory_of(Physical cell) const;

  // Whatever is mapped in. Outside a switched window the bank makes no difference.
  [[gnu::always_inline]] Physical cell_in_bank(std::uint16_t address, std::int64_t bank) const {
    const Window* window = switched_at(address);
    if (window == nullptr || banks_of(*window).count == 0) return at_power_on_.cell(address);
    return banks_of(*window).cell(window->range, bank == 0 ? window->zero : bank, address);
  }
  Location in_bank(std::uint16_t address, std::int64_t bank) const {
    return {address, cell_in_bank(address, bank)};
  }
  // Only if it was reached through a switched window.
  std::optional<std::uint32_t> bank_of(Location location) const;
  // Why the window at `address` cannot show that bank, or nothing.
  std::string fault_in_bank(std::uint16_t address, std::int64_t bank) const;
  // "bank 3", or "bank 0 of cartridge_ram" where a bare number would mean another memory.
  std::string bank_name(Location location) const;
  // Through a window that is never switched, if there is one, and otherwise through the first that can.
  Location locate(Physical cell) const;
  // `address` in the bank of the first of `known` that shares its window; nothing if it takes a bank to tell.
  std::optional<Location> beside(std::span<const Location> known, std::uint16_t address) const;

  // Every cell that an address in the range may reach.
  template <class Visit>
  void for_each_cell(Range range, Visit visit) const {
    for (std::uint32_t first = range.first, end = 0; first <= range.last; first = end) {
      end = std::min<std::uint32_t>((first | (kPageSize - 1)), range.last) + 1;
      const auto visit_from = [&](Physical start) {
        for (std::uint32_t offset = 0; offset < end - first; ++offset) visit(start + offset);
      };
      const Window* window = switched_at(first);
      if (window == nullptr) {
        visit_from(at_power_on_.cell(first));
        continue;
      }
      for (const std::uint8_t memory : window->memories) {
        for (std::uint32_t bank = 0; bank < memories_[memory].count; ++bank)
          visit_from(memories_[memory].cell(window->range, bank, first));
      }
    }
  }

  template <class Visit>
  void for_each_cell(BankedAddress place, Visit visit) const {
    place.cell ? visit(*place.cell) : for_each_cell(Range{place.address, place.address}, visit);
  }

 private:
  std::uint32_t cells_ = kAddresses;
  std::vector<Banks> memories_;
  std::vector<Window> windows_;
  std::array<std::uint8_t, kAddresses / kPageSize> window_by_page_{};  // from 1
  PageTable at_power_on_;
};

}  // namespace listcheck::detail
