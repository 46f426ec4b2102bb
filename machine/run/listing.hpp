// Addresses, instructions and registers in words.
#pragma once

#include <span>
#include <string>

#include "machine/cpu/instruction.hpp"
#include "machine/run/core.hpp"

namespace listcheck::detail {

using CodeBytes = std::array<std::uint8_t, kLongestInstruction>;

CodeBytes code_at(const Memory& memory, Location first);
Instruction instruction_at(Cpu cpu, const Memory& memory, Location first);

// With labels for the addresses that it uses. `known` begins with its own place; any others say which banks
// were mapped in elsewhere.
std::string disassembly(const Descriptor& descriptor, const CodeBytes& code, std::span<const Location> known);

// For that: the instruction's own place, what it read and wrote, and where it led.
std::vector<Location> known_places(const Retired& retired, Location next);

// "$A001 in bank 2", or "$0901".
std::string address_name(const AddressSpace& space, Location at);

// "$0901 (spr_next+1)", or "$0901".
std::string place_name(const Descriptor& descriptor, Location at);

// "spr_next+1 in bank 2", or as much of that as is known.
std::string with_bank(const AddressSpace& space, const std::string& label, Location at);

// "$0812 (spr_add+3, sprites.s:40)", or as much of that as is known.
std::string code_place_name(const Descriptor& descriptor, Location at);

// "a=$41 x=$00 y=$02 sp=$FD carry zero".
std::string register_values(Cpu cpu, const Number* slots);

// "$0801..$08FF, $C000..$C010".
std::string loaded_ranges(std::span<const Image> images);

}  // namespace listcheck::detail
