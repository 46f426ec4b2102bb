#include "machine/run/room.hpp"

namespace listcheck::detail {

std::vector<bool> claimed_addresses(const Descriptor& descriptor, const Memory& memory) {
  std::vector<bool> is_claimed(kAddresses);
  // A snapshot loads whole banks, with zeros where the program has nothing.
  const auto is_snapshot = [](const Image& image) {
    return !image.whole.parts.empty() &&
           (image.format == ImageFormat::nex || image.format == ImageFormat::sna);
  };
  const bool zeros_are_free = std::any_of(descriptor.images.begin(), descriptor.images.end(), is_snapshot);
  for (std::uint32_t address = 0; address < kAddresses; ++address) {
    const bool is_loaded =
        memory.has(address, Memory::kLoaded) && (!zeros_are_free || memory.byte(address) != 0);
    is_claimed[address] = is_loaded || memory.has(address, Memory::kWatched) || memory.is_decoded(address) ||
                          memory.region(address) != Memory::Region::ram;
    // Without `work_ram`, nothing says that a window will stay as it is.
    if (!descriptor.hardware.work_ram && memory.space().switched_at(address) != nullptr)
      is_claimed[address] = true;
  }
  for (const Symbol& symbol : descriptor.symbols.symbols()) {
    if (symbol.value < 0 || symbol.value > 0xFFFF) continue;
    is_claimed[symbol.value] = true;
    // It may be in a mirror.
    if (memory.space().switched_at(symbol.value) == nullptr)
      is_claimed[memory.space().locate(memory.at(symbol.value)).address()] = true;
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

std::optional<std::uint32_t> free_stack_top(const Descriptor& descriptor, const std::vector<bool>& is_taken) {
  const Stretch free =
      longest_free_stretch(descriptor.hardware.work_ram.value_or(Range{0x200, 0xFFFF}), is_taken);
  return free.size() >= kLeastStack + kStackMargin ? std::optional(free.end - kStackMargin) : std::nullopt;
}

}  // namespace listcheck::detail
