#include "machine/image/canvas.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "support/errors.hpp"
#include "support/text.hpp"

namespace listcheck::detail {

std::vector<std::int16_t>& Canvas::cells_of(std::uint32_t bank) {
  return banks_.try_emplace(bank, kAddresses, kEmpty).first->second;
}

void Canvas::cover(std::uint16_t address, std::string_view bytes) {
  std::fill_n(cells_of(0).begin() + address, std::min(bytes.size(), kAddresses - address), kEmpty);
  put(address, bytes);
}

void Canvas::put(std::uint64_t address, std::string_view bytes, std::size_t line) {
  const auto error = [&](const std::string& cause) {
    return line == 0 ? InputError(file_, cause) : InputError(file_, line, cause);
  };
  constexpr std::uint64_t kMostBanks = 512;
  const std::uint64_t bank = has_banks_ && address / kAddresses < kMostBanks ? address / kAddresses : 0;
  address -= bank * kAddresses;
  if (!bytes.empty() && address + bytes.size() > kAddresses) {
    throw error(fmt::format("the image runs past $FFFF: {} at ${:04X} would end at ${:X}",
                            counted(bytes.size(), "byte"), address, address + bytes.size() - 1));
  }
  std::vector<std::int16_t>& cells = cells_of(bank);
  for (const char c : bytes) {
    const auto byte = static_cast<unsigned char>(c);
    std::int16_t& cell = cells[address];
    if (cell != kEmpty && cell != byte) {
      throw error(
          fmt::format("${:04X} is loaded twice, with ${:02X} and with ${:02X}; "
                      "write the part to check to a file of its own",
                      address, cell, byte));
    }
    cell = byte;
    ++address;
  }
}

std::vector<Segment> Canvas::segments() const {
  std::vector<Segment> segments;
  for (const auto& [bank, cells] : banks_) {
    for (std::size_t address = 0; address < kAddresses; ++address) {
      if (cells[address] == kEmpty) continue;
      if (address == 0 || cells[address - 1] == kEmpty) {
        segments.push_back({.address = static_cast<std::uint16_t>(address),
                            .bank = bank != 0 ? std::optional(bank) : std::nullopt});
      }
      segments.back().bytes.push_back(static_cast<std::uint8_t>(cells[address]));
    }
  }
  return segments;
}

}  // namespace listcheck::detail
