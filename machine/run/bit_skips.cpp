#include "machine/run/bit_skips.hpp"

#include "machine/cpu/mos6502_opcodes.hpp"

namespace listcheck::detail {
namespace {

using namespace mos6502;

constexpr std::uint8_t kBitZeroPage = 0x24, kBitAbsolute = 0x2C;
constexpr int kBranchReach = 128;

bool uses_flags_of_bit(Mnemonic mnemonic) {
  constexpr std::array kUsers{beq, bne, bmi, bpl, bvc, bvs, php};
  return std::find(kUsers.begin(), kUsers.end(), mnemonic) != kUsers.end();
}

// Whether a label or a branch shows that an instruction begins there.
bool is_entered(const Descriptor& descriptor, const Memory& memory, std::uint16_t address) {
  const auto label = descriptor.symbols.label_at(address);
  if (label && label->offset == 0) return true;
  for (int offset = -kBranchReach; offset < kBranchReach; ++offset) {
    const auto from = static_cast<std::uint16_t>(address - offset - 2);
    const Opcode opcode = decode(descriptor.cpu, memory.byte(from));
    if (opcode.mode == rel && static_cast<std::int8_t>(memory.byte(from + 1)) == offset) return true;
    const bool jumps = opcode.mnemonic == jmp || opcode.mnemonic == jsr;
    if (jumps && opcode.mode == Mode::abs && memory.word(from + 1) == address) return true;
  }
  return false;
}

bool is_skip(const Descriptor& descriptor, const Memory& memory, std::uint16_t address) {
  const auto opcode_at = [&](unsigned offset) {
    return decode(descriptor.cpu, memory.byte(address + offset));
  };
  const unsigned length = length_of(opcode_at(0).mode);
  return length_of(opcode_at(1).mode) < length && !uses_flags_of_bit(opcode_at(length).mnemonic) &&
         is_entered(descriptor, memory, address + 1);
}

}  // namespace

std::vector<std::uint16_t> find_bit_skips(const Descriptor& descriptor, const Memory& memory) {
  std::vector<std::uint16_t> skips;
  for (std::uint32_t address = 0; address < kAddresses; ++address) {
    const std::uint8_t opcode = memory.byte(address);
    if ((opcode == kBitZeroPage || opcode == kBitAbsolute) && is_skip(descriptor, memory, address))
      skips.push_back(address);
  }
  return skips;
}

}  // namespace listcheck::detail
