#include <fmt/core.h>

#include "machine/cpu/instruction.hpp"
#include "machine/cpu/mos6502_opcodes.hpp"

namespace listcheck::detail {
namespace mos6502 {
namespace {

std::string place(std::uint16_t address, int digits, const AddressNamer& name) {
  std::string label = name ? name(address) : "";
  return label.empty() ? fmt::format("${:0{}x}", address, digits) : label;
}

std::optional<std::uint16_t> target_of(Opcode opcode, InstructionBytes bytes, std::uint16_t address) {
  if (group_of(opcode.mnemonic) == Group::branch) {
    const std::uint8_t length = length_of(opcode.mode);
    return static_cast<std::uint16_t>(address + length + static_cast<std::int8_t>(bytes[length - 1]));
  }
  if (opcode.mode == abs && (opcode.mnemonic == jmp || opcode.mnemonic == jsr)) {
    return static_cast<std::uint16_t>(bytes[1] | bytes[2] << 8);
  }
  return std::nullopt;
}

Flow flow_of(Mnemonic mnemonic) {
  switch (mnemonic) {
    case jmp: return Flow::jump;
    case jsr: return Flow::call;
    case rti:
    case rts: return Flow::ret;
    case brk:
    case jam:
    case stp: return Flow::stop;
    default: return group_of(mnemonic) == Group::branch ? Flow::jump : Flow::onward;
  }
}

std::string operand_text(Mode mode, InstructionBytes bytes, std::uint16_t target, const AddressNamer& name) {
  const auto zero_page = [&] { return place(bytes[1], 2, name); };
  const auto absolute = [&] { return place(bytes[1] | bytes[2] << 8, 4, name); };
  switch (mode) {
    case imp: break;
    case acc: return " a";
    case imm: return fmt::format(" #${:02x}", bytes[1]);
    case zpg: return fmt::format(" {}", zero_page());
    case zpx: return fmt::format(" {},x", zero_page());
    case zpy: return fmt::format(" {},y", zero_page());
    case izp: return fmt::format(" ({})", zero_page());
    case izx: return fmt::format(" ({},x)", zero_page());
    case izy: return fmt::format(" ({}),y", zero_page());
    case rel: return fmt::format(" {}", place(target, 4, name));
    case abs: return fmt::format(" {}", absolute());
    case abx: return fmt::format(" {},x", absolute());
    case aby: return fmt::format(" {},y", absolute());
    case ind: return fmt::format(" ({})", absolute());
    case iax: return fmt::format(" ({},x)", absolute());
    case zpr: return fmt::format(" {},{}", zero_page(), place(target, 4, name));
  }
  return "";
}

Instruction disassembled(Opcode opcode, InstructionBytes bytes, std::uint16_t address,
                         const AddressNamer& name) {
  Instruction result{.length = length_of(opcode.mode),
                     .text = std::string(spelling(opcode.mnemonic)),
                     .flow = flow_of(opcode.mnemonic),
                     .conditional = group_of(opcode.mnemonic) == Group::branch && opcode.mnemonic != bra,
                     .target = target_of(opcode, bytes, address)};
  if (opcode.mnemonic == rmb || opcode.mnemonic == smb || opcode.mode == zpr) {
    result.text += std::to_string(bit_number(bytes[0]));
  }
  result.text += operand_text(opcode.mode, bytes, result.target.value_or(0), name);
  return result;
}

}  // namespace
}  // namespace mos6502

Instruction disassemble_6502(Cpu cpu, InstructionBytes bytes, std::uint16_t address,
                             const AddressNamer& name) {
  return mos6502::disassembled(mos6502::decode(cpu, bytes[0]), bytes, address, name);
}

}  // namespace listcheck::detail
