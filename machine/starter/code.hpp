// What can be told from an image's bytes without running them.
#pragma once

#include <bitset>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "machine/cpu/cpu.hpp"
#include "machine/image/image.hpp"

namespace listcheck::detail::starter {

using AddressSet = std::bitset<kAddresses>;

struct CodeMap {
  AddressSet loaded;
  AddressSet plausible;      // loaded, and no zero, with which variables start and routines do not
  AddressSet data;           // the operands of instructions other than jumps and calls
  AddressSet branched_to;    // by a conditional jump
  std::optional<Cpu> needs;  // the 65C02 or Z80N, if an instruction of theirs was met
};

// Follows every path from the plausible entries.
CodeMap map_code(const Image& image, Cpu cpu, std::span<const std::uint16_t> entries);

// The load address that puts the most labels at the start of a raw image or just after a return.
std::optional<std::uint16_t> likely_origin(std::string_view bytes, Cpu cpu,
                                           std::span<const std::uint16_t> labels);

}  // namespace listcheck::detail::starter
