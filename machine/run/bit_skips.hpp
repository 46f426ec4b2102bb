// 6502 code steps over an instruction by making it the operand of a `bit`: `clc`, `.byte $24`, `full: sec`.
// Such a `bit` reads an address that means nothing, so that read is no fault.
#pragma once

#include "machine/run/memory.hpp"

namespace listcheck::detail {

// Whether the instruction at `address` is one.
bool skips_by_bit(Cpu cpu, const SymbolTable& symbols, const Memory& memory, std::uint16_t address);

}  // namespace listcheck::detail
