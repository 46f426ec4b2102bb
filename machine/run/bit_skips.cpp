#include "machine/run/bit_skips.hpp"

#include "machine/cpu/mos6502_opcodes.hpp"
#include "machine/run/listing.hpp"

namespace listcheck::detail {
namespace {

using namespace mos6502;

constexpr std::uint8_t kBitZeroPage = 0x24, kBitAbsolute = 0x2C;
constexpr int kBranchReach = 128;
constexpr int kMostFollowed = 32;  // instructions

// Sets of the flags that `bit` takes from memory.
constexpr unsigned kSignAndZero = 1, kOverflow = 2;

bool is_among(Mnemonic mnemonic, std::initializer_list<Mnemonic> mnemonics) {
  return std::find(mnemonics.begin(), mnemonics.end(), mnemonic) != mnemonics.end();
}

// Not `php`, which follows a skip to keep the carry or the interrupt mask.
unsigned flags_tested(Mnemonic mnemonic) {
  if (is_among(mnemonic, {beq, bne, bmi, bpl})) return kSignAndZero;
  return is_among(mnemonic, {bvc, bvs}) ? kOverflow : 0;
}

unsigned flags_replaced(Mnemonic mnemonic) {
  if (is_among(mnemonic, {adc, sbc, arr, bit, isc, rra, plp})) return kSignAndZero | kOverflow;
  if (mnemonic == clv) return kOverflow;
  if (is_among(mnemonic, {rmb, smb})) return 0;
  const bool computes = group_of(mnemonic) == Group::read || group_of(mnemonic) == Group::modify;
  const bool moves = is_among(mnemonic, {dex, dey, inx, iny, tax, tay, tsx, txa, tya, pla, plx, ply});
  return computes || moves ? kSignAndZero : 0;
}

// Whether the code from `address` branches on those flags, as far as it runs without a choice or a call.
bool tests_flags_of_bit(Cpu cpu, const Memory& memory, std::uint16_t address) {
  unsigned live = kSignAndZero | kOverflow;
  for (int count = 0; count < kMostFollowed && live != 0; ++count) {
    const Mnemonic mnemonic = decode(cpu, memory.byte(address)).mnemonic;
    if ((flags_tested(mnemonic) & live) != 0) return true;
    live &= ~flags_replaced(mnemonic);
    const Instruction instruction = instruction_at(cpu, memory, memory.at(address));
    if (instruction.flow == Flow::onward) {
      address += instruction.length;
    } else if (instruction.flow == Flow::jump && !instruction.conditional && instruction.target) {
      address = *instruction.target;
    } else {
      break;
    }
  }
  return false;
}

// Whether a label or a branch shows that an instruction begins there.
bool is_entered(Cpu cpu, const SymbolTable& symbols, const Memory& memory, std::uint16_t address) {
  const Symbol* symbol = symbols.symbol_at(memory.at(address));
  if (symbol != nullptr && symbol->kind != SymbolKind::constant) return true;
  for (int offset = -kBranchReach; offset < kBranchReach; ++offset) {
    const auto from = static_cast<std::uint16_t>(address - offset - 2);
    const Opcode opcode = decode(cpu, memory.byte(from));
    if (opcode.mode == rel && static_cast<std::int8_t>(memory.byte(from + 1)) == offset) return true;
    const bool jumps = opcode.mnemonic == jmp || opcode.mnemonic == jsr;
    if (jumps && opcode.mode == Mode::abs && memory.word(from + 1) == address) return true;
  }
  return false;
}

}  // namespace

bool skips_by_bit(Cpu cpu, const SymbolTable& symbols, const Memory& memory, std::uint16_t address) {
  if (memory.byte(address) != kBitZeroPage && memory.byte(address) != kBitAbsolute) return false;
  const auto opcode_at = [&](unsigned offset) { return decode(cpu, memory.byte(address + offset)); };
  const unsigned length = length_of(opcode_at(0).mode);
  return length_of(opcode_at(1).mode) < length && is_entered(cpu, symbols, memory, address + 1) &&
         !tests_flags_of_bit(cpu, memory, address + length);
}

}  // namespace listcheck::detail
