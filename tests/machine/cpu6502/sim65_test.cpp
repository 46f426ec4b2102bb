// Each documented opcode gets a program that runs it on random registers and operands and logs what comes
// out. sim65 and our core must leave the same memory after the same cycles.
#include "tests/helpers/sim65.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <vector>

#include "machine/cpu/mos6502_opcodes.hpp"
#include "support/random.hpp"
#include "tests/machine/cpu6502/board.hpp"

namespace listcheck::detail::mos6502 {
namespace {

constexpr unsigned kCases = 100;
constexpr std::uint16_t kData = 0x0200, kLog = 0x0600, kWriteArguments = 0x0900, kCode = 0x0a00;
constexpr unsigned kMostCycles = 100'000;

constexpr std::uint8_t kLda = 0xa9, kLdx = 0xa2, kLdy = 0xa0, kSta = 0x8d, kStx = 0x8e, kSty = 0x8c,
                       kPha = 0x48, kPla = 0x68, kPhp = 0x08, kPlp = 0x28, kTsx = 0xba, kTxs = 0x9a,
                       kInx = 0xe8, kJsr = 0x20, kJmp = 0x4c;

class Program {
 public:
  Program(Cpu cpu, std::uint8_t opcode) : random_(opcode) {
    while (bytes_.size() < kCode) emit(byte());
    for (unsigned i = 0; i < kCases; ++i) add_case(opcode, decode(cpu, opcode));
    log_byte_at(0);
    log_byte_at(1);
    print_memory_and_exit();
  }

  const std::vector<std::uint8_t>& bytes() const { return bytes_; }

 private:
  std::uint16_t here() const { return bytes_.size(); }

  std::uint8_t byte() {
    constexpr std::uint8_t kEdges[] = {0, 1, 0x7f, 0x80, 0xff};
    return random_.one_in(3) ? kEdges[random_.below(std::size(kEdges))] : random_.below(256);
  }

  void emit(std::uint8_t first) { bytes_.push_back(first); }
  void emit(std::uint8_t first, std::uint8_t second) { bytes_.insert(bytes_.end(), {first, second}); }
  void emit_absolute(std::uint8_t opcode, std::uint16_t address) {
    emit(opcode);
    emit(address & 0xff, address >> 8);
  }

  void poke(std::uint16_t address, std::uint8_t value) {
    emit(kLda, value);
    emit_absolute(kSta, address);
  }

  // Gives the place of the low byte's immediate; the high byte's is one poke later.
  std::size_t poke_word(std::uint16_t low_at, std::uint16_t high_at, std::uint16_t value) {
    const std::size_t place = here() + 1;
    poke(low_at, value & 0xff);
    poke(high_at, value >> 8);
    return place;
  }

  void log_byte_at(std::uint16_t address) {
    emit_absolute(0xad, address);
    emit_absolute(kSta, log_++);
  }

  void log_registers() {
    emit(kPhp);
    for (const std::uint8_t store : {kSta, kStx, kSty}) emit_absolute(store, log_++);
    emit(kPla);
    emit_absolute(kSta, log_++);
    emit(kTsx);
    emit_absolute(kStx, log_++);
  }

  void add_case(std::uint8_t code, Opcode opcode) {
    constexpr std::size_t kPokeLength = 5;
    const Mnemonic op = opcode.mnemonic;
    const Mode mode = opcode.mode;
    const std::uint8_t x = byte();
    const std::uint8_t s = byte();
    const std::uint16_t data = kData + random_.below(0x300);
    // Where the sim65 of cc65 2.19 is wrong, the cases keep away: decimal mode, and pointers that wrap a
    // page.
    const std::uint8_t p = random_.below(256) & ~(op == adc || op == sbc ? Mos6502State::kDecimal : 0);
    const std::uint8_t pointer = random_.below(0xff);

    std::uint16_t operand = length_of(mode) == 3 ? data : byte();
    if (mode == izx || mode == izy || mode == izp) {
      poke_word(pointer, pointer + 1, data);
      operand = (pointer - (mode == izx ? x : 0)) & 0xff;
    }

    // Every transfer of control leads past an inx, so X shows whether it was made.
    std::size_t target_poke = 0;
    if (mode == rel) operand = 1;
    if (mode == ind || mode == iax) {
      target_poke = poke_word(kData + pointer, kData + pointer + 1, 0);
      operand = kData + pointer - (mode == iax ? x : 0);
    }
    if (op == brk) target_poke = poke_word(0xfffe, 0xffff, 0);
    if (op == rts || op == rti) {
      const unsigned low = s + (op == rti ? 2 : 1);
      target_poke = poke_word(0x0100 | (low & 0xff), 0x0100 | ((low + 1) & 0xff), 0);
    }

    emit(kLdx, s);
    emit(kTxs);
    emit(kLda, p);
    emit(kPha);
    emit(kLda, byte());
    emit(kLdx, x);
    emit(kLdy, byte());
    emit(kPlp);

    const std::uint16_t target = here() + length_of(mode) + 1;
    if (mode == abs && (op == jmp || op == jsr)) operand = target;
    if (target_poke != 0) {
      const std::uint16_t stored = op == rts ? target - 1 : target;
      bytes_[target_poke] = stored & 0xff;
      bytes_[target_poke + kPokeLength] = stored >> 8;
    }
    emit(code);
    if (length_of(mode) > 1) emit(operand & 0xff);
    if (length_of(mode) > 2) emit(operand >> 8);
    if (target_poke != 0 || operand == target || group_of(op) == Group::branch) emit(kInx);
    log_registers();
  }

  // write(1, 0, kCode), whose last byte is a newline.
  void print_memory_and_exit() {
    bytes_[kCode - 1] = '\n';
    std::copy_n("\0\0\1\0", 4, &bytes_[kWriteArguments]);
    poke_word(0, 1, kWriteArguments);
    emit(kLdx, 0xff);
    emit(kTxs);
    emit(kLda, kCode & 0xff);
    emit(kLdx, kCode >> 8);
    emit_absolute(kJsr, kSim65Write);
    emit(kLda, 0);
    emit_absolute(kJmp, kSim65Exit);
  }

  Random random_;
  std::vector<std::uint8_t> bytes_;
  std::uint16_t log_ = kLog;
};

bool is_documented(Cpu cpu, std::uint8_t code) {
  const Mnemonic op = decode(cpu, code).mnemonic;
  constexpr Mnemonic kUndocumented[] = {alr, anc, ane, arr, axs, dcp, isc, jam, las, lax,
                                        nop, rla, rra, sax, sha, shx, shy, slo, sre, tas};
  return code == 0xea ||
         (code != 0xeb && std::count(std::begin(kUndocumented), std::end(kUndocumented), op) == 0);
}

// The sim65 of cc65 2.19 lacks the bit instructions, wai and stp, and gets rol abs,x and bit #n wrong.
bool sim65_runs(Cpu cpu, std::uint8_t code) {
  const bool wdc_only = (code & 7) == 7 || code == 0xcb || code == 0xdb;
  return is_documented(cpu, code) && !wdc_only && code != 0x3e && code != 0x89;
}

// It also miscounts the 65C02's jmp (abs) and its shifts of abs,x.
bool sim65_counts(Cpu cpu, std::uint8_t code) {
  return cpu == Cpu::mos6502 || (code != 0x6c && code != 0x1e && code != 0x5e && code != 0x7e);
}

// Compares the memory, and gives how many more cycles sim65 counted.
std::int64_t run_on_both(Cpu cpu, std::uint8_t code) {
  const Program program(cpu, code);
  const Sim65Run theirs = run_sim65(cpu == Cpu::wdc65c02, program.bytes(), kCode, kMostCycles);
  Board board{cpu, {.pc = kCode}};
  std::copy(program.bytes().begin(), program.bytes().end(), board.bus.memory);
  unsigned cycles = 0;
  while (board.state.pc != kSim65Write && cycles < kMostCycles) cycles += board.step();

  // The service itself moves the C stack's pointer, so the program logs those two bytes beforehand.
  const std::string ours(board.bus.memory + 2, board.bus.memory + kCode);
  EXPECT_TRUE(theirs.exited && theirs.output.substr(2) == ours) << "opcode " << std::hex << unsigned{code};
  return static_cast<std::int64_t>(theirs.cycles) - cycles;
}

void expect_agreement(Cpu cpu, unsigned opcodes) {
  const std::int64_t cost_of_exiting = run_on_both(cpu, 0xea);
  unsigned compared = 0;
  for (unsigned code = 0; code < 256; ++code) {
    if (!sim65_runs(cpu, code)) continue;
    const std::int64_t extra_cycles = run_on_both(cpu, code);
    EXPECT_TRUE(extra_cycles == cost_of_exiting || !sim65_counts(cpu, code))
        << "the cycles of opcode " << std::hex << code;
    ++compared;
  }
  EXPECT_EQ(compared, opcodes);
}

TEST(Sim65, AgreesWithTheNmosCore) {
  if (kSim65.empty()) GTEST_SKIP() << "sim65 (cc65) is not installed";
  expect_agreement(Cpu::mos6502, 150);
}

TEST(Sim65, AgreesWithTheWdcCore) {
  if (kSim65.empty()) GTEST_SKIP() << "sim65 (cc65) is not installed";
  expect_agreement(Cpu::wdc65c02, 176);
}

}  // namespace
}  // namespace listcheck::detail::mos6502
