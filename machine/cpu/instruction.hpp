#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>

#include "machine/cpu/cpu.hpp"

namespace listcheck::detail {

inline constexpr std::size_t kLongestInstruction = 4;

enum class Flow : std::uint8_t { onward, jump, call, ret, stop };

struct Instruction {
  std::uint8_t length = 1;
  std::string text;  // lower case, hex as $1f: "sta spr_next,x"
  Flow flow = Flow::onward;
  bool conditional = false;             // it may also fall through
  std::optional<std::uint16_t> target;  // of a direct jump or call

  // Whether the next instruction may run after it, perhaps once a call has returned.
  bool leads_onward() const { return conditional || flow == Flow::onward || flow == Flow::call; }
};

using InstructionBytes = std::span<const std::uint8_t, kLongestInstruction>;

// The label for an address that an instruction uses, or "" to show the number.
using AddressNamer = std::function<std::string(std::uint16_t)>;

Instruction disassemble_6502(Cpu cpu, InstructionBytes bytes, std::uint16_t address,
                             const AddressNamer& name);
Instruction disassemble_z80(Cpu cpu, InstructionBytes bytes, std::uint16_t address, const AddressNamer& name);
Instruction disassemble_sm83(InstructionBytes bytes, std::uint16_t address, const AddressNamer& name);

Instruction disassemble(Cpu cpu, InstructionBytes bytes, std::uint16_t address,
                        const AddressNamer& name = {});

}  // namespace listcheck::detail
