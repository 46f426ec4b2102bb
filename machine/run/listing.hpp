// Addresses, instructions and registers in words.
#pragma once

#include <span>
#include <string>

#include "machine/cpu/instruction.hpp"
#include "machine/run/memory.hpp"

namespace listcheck::detail {

using CodeBytes = std::array<std::uint8_t, kLongestInstruction>;

CodeBytes code_at(const Memory& memory, std::uint16_t address);
Instruction instruction_at(Cpu cpu, const Memory& memory, std::uint16_t address);

// With labels for the addresses that it uses.
std::string disassembly(const Descriptor& descriptor, const CodeBytes& code, std::uint16_t address);

// "$0901 (spr_next+1)", or "$0901".
std::string place_name(const SymbolTable& symbols, std::uint16_t address);

// "$0812 (spr_add+3, sprites.s:40)", or as much of that as is known.
std::string code_place_name(const SymbolTable& symbols, std::uint16_t address);

// "a=$41 x=$00 y=$02 sp=$FD carry zero".
std::string register_values(Cpu cpu, const Number* slots);

// "$0801..$08FF, $C000..$C010".
std::string loaded_ranges(std::span<const Image> images);

}  // namespace listcheck::detail
