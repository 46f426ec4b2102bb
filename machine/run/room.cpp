#include "machine/run/room.hpp"

namespace listcheck::detail {

std::vector<bool> claimed_addresses(const Descriptor& descriptor, const Memory& memory) {
  std::vector<bool> is_claimed(kAddresses);
  for (std::uint32_t address = 0; address < kAddresses; ++address) {
    is_claimed[address] = memory.has(address, Memory::kLoaded | Memory::kWatched) ||
                          memory.region(address) != Memory::Region::ram;
  }
  for (const Symbol& symbol : descriptor.symbols.symbols()) {
    if (symbol.value >= 0 && symbol.value <= 0xFFFF) is_claimed[symbol.value] = true;
  }
  for_each_address(descriptor.memory.scratch, [&](std::uint16_t address) { is_claimed[address] = true; });
  return is_claimed;
}

Stretch longest_free_stretch(Range window, const std::vector<bool>& is_taken) {
  Stretch longest;
  std::uint32_t start = window.first;
  for (std::uint32_t address = start; address <= window.last + 1U; ++address) {
    if (address <= window.last && !is_taken[address]) continue;
    if (address - start >= longest.size()) longest = {start, address};
    start = address + 1;
  }
  return longest;
}

std::optional<std::uint32_t> free_stack_top(const std::vector<bool>& is_taken) {
  const Stretch free = longest_free_stretch({0x200, 0xFFFF}, is_taken);
  return free.size() >= kLeastStack + kStackMargin ? std::optional(free.end - kStackMargin) : std::nullopt;
}

}  // namespace listcheck::detail
