#include "machine/cpu/instruction.hpp"

namespace listcheck::detail {

Instruction disassemble(Cpu cpu, InstructionBytes bytes, std::uint16_t address, const AddressNamer& name) {
  switch (cpu) {
    case Cpu::mos6502:
    case Cpu::wdc65c02: return disassemble_6502(cpu, bytes, address, name);
    case Cpu::z80:
    case Cpu::z80n: return disassemble_z80(cpu, bytes, address, name);
    case Cpu::sm83: return disassemble_sm83(bytes, address, name);
  }
  return {};
}

}  // namespace listcheck::detail
