#include "machine/image/canvas.hpp"

#include <fmt/core.h>

#include "support/errors.hpp"
#include "support/text.hpp"

namespace listcheck::detail {

void Canvas::put(std::uint64_t address, std::string_view bytes, std::size_t line) {
  const auto error = [&](const std::string& cause) {
    return line == 0 ? InputError(file_, cause) : InputError(file_, line, cause);
  };
  if (!bytes.empty() && address + bytes.size() > kAddresses) {
    throw error(fmt::format("the image runs past $FFFF: {} at ${:04X} would end at ${:X}",
                            counted(bytes.size(), "byte"), address, address + bytes.size() - 1));
  }
  for (const char c : bytes) {
    const auto byte = static_cast<unsigned char>(c);
    std::int16_t& cell = cells_[address];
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
  for (std::size_t address = 0; address < kAddresses; ++address) {
    if (cells_[address] == kEmpty) continue;
    if (address == 0 || cells_[address - 1] == kEmpty) {
      segments.push_back({.address = static_cast<std::uint16_t>(address)});
    }
    segments.back().bytes.push_back(static_cast<std::uint8_t>(cells_[address]));
  }
  return segments;
}

}  // namespace listcheck::detail
