// 6502 code steps over an instruction by making it the operand of a `bit`: `clc`, `.byte $24`, `full: sec`.
// Such a `bit` reads an address that means nothing, so that read is no fault.
#pragma once

#include <vector>

#include "machine/run/memory.hpp"

namespace listcheck::detail {

// Where they stand, in rising order.
std::vector<std::uint16_t> find_bit_skips(const Descriptor& descriptor, const Memory& memory);

}  // namespace listcheck::detail
