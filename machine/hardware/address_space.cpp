#include "machine/hardware/address_space.hpp"

#include <fmt/core.h>

#include <utility>

#include "support/text.hpp"

namespace listcheck::detail {

std::uint8_t AddressSpace::add(Banks banks) {
  if (memories_.empty()) cells_ += kPageSize;  // the registers'
  banks.first = Physical{cells_};
  cells_ += banks.size * banks.count;
  memories_.push_back(std::move(banks));
  return static_cast<std::uint8_t>(memories_.size() - 1);
}

void AddressSpace::add(Window window) {
  std::fill_n(window_by_page_.begin() + window.range.first / kPageSize, window.range.size() / kPageSize,
              static_cast<std::uint8_t>(windows_.size() + 1));
  windows_.push_back(std::move(window));
}

const Banks* AddressSpace::holder_of(std::string_view kind) const {
  const auto found = std::find_if(memories_.begin(), memories_.end(), [kind](const Banks& banks) {
    return std::count(banks.holds.begin(), banks.holds.end(), kind) != 0;
  });
  return found == memories_.end() ? nullptr : &*found;
}

const Banks* AddressSpace::memory_of(Physical cell) const {
  const auto found = std::find_if(memories_.rbegin(), memories_.rend(),
                                  [cell](const Banks& banks) { return banks.first <= cell; });
  return found == memories_.rend() ? nullptr : &*found;
}

std::optional<std::uint32_t> AddressSpace::bank_of(Location location) const {
  const Banks* banks = switched_at(location.address()) != nullptr ? memory_of(location) : nullptr;
  if (banks == nullptr || banks->kind == Banks::Kind::nothing) return std::nullopt;
  return (location.cell() - banks->first) / banks->size;
}

std::string AddressSpace::fault_in_bank(std::uint16_t address, std::int64_t bank) const {
  const Window* window = switched_at(address);
  if (window == nullptr) {
    const Physical cell = at_power_on_.cell(address);
    const Banks* banks = memory_of(cell);
    if (banks != nullptr && (cell - banks->first) / banks->size == bank) return "";
    return fmt::format("${:04X} is in no switched window, so it has no bank {}", address, bank);
  }
  const Banks& banks = banks_of(*window);
  if (banks.has_bank(bank)) return "";
  return fmt::format("there is no bank {} at ${:04X}: {} has {}", bank, address, in_quotes(banks.name),
                     banks.count == 0   ? "none"
                     : banks.count == 1 ? "only bank 0"
                                        : fmt::format("banks 0 to {}", banks.count - 1));
}

std::string AddressSpace::bank_name(Location location) const {
  const std::optional<std::uint32_t> bank = bank_of(location);
  if (!bank) return "";
  const Banks& banks = *memory_of(location);
  if (&banks == &banks_of(*window_at(location.address()))) return fmt::format("bank {}", *bank);
  return banks.count == 1 ? printable(banks.name)
                          : fmt::format("bank {} of {}", *bank, printable(banks.name));
}

Location AddressSpace::locate(Physical cell) const {
  const Banks* banks = memory_of(cell);
  if (banks == nullptr) return {static_cast<std::uint16_t>(index_of(cell)), cell};
  const std::int64_t bank = (cell - banks->first) / banks->size;
  const auto memory = static_cast<std::uint8_t>(banks - memories_.data());
  for (const bool may_switch : {false, true}) {
    for (const Window& window : windows_) {
      if (std::count(window.memories.begin(), window.memories.end(), memory) == 0) continue;
      const Range range = window.range;
      const std::int64_t address =
          range.first + ((cell - banks->cell(range, bank, range.first)) & (banks->size - 1));
      if (address > range.last) continue;
      if (window.is_switched ? may_switch : at_power_on_.cell(address) == cell)
        return {static_cast<std::uint16_t>(address), cell};
    }
  }
  return {static_cast<std::uint16_t>(cell - banks->first), cell};
}

std::optional<Location> AddressSpace::beside(std::span<const Location> known, std::uint16_t address) const {
  const Window* window = switched_at(address);
  if (window == nullptr) return at_power_on_.at(address);
  for (const Location other : known) {
    const Banks* banks = window->range.has(other.address()) ? memory_of(other) : nullptr;
    if (banks != nullptr)
      return Location(address,
                      banks->cell(window->range, (other.cell() - banks->first) / banks->size, address));
  }
  return std::nullopt;
}

}  // namespace listcheck::detail
