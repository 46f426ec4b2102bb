// Our Z80 beside libz80ex, on random programs.
#include <gtest/gtest.h>
#include <z80ex/z80ex.h>

#include <algorithm>
#include <array>
#include <memory>

#include "machine/cpu/instruction.hpp"
#include "support/random.hpp"
#include "tests/machine/cpuz80/cores.hpp"

namespace listcheck::detail {
namespace {

constexpr Z80_REG_T kCompared[] = {regAF, regBC, regDE, regHL, regAF_, regBC_,  regDE_,  regHL_, regIX,
                                   regIY, regPC, regSP, regI,  regIM,  regIFF1, regIFF2, regR};
using Registers = std::array<std::uint16_t, std::size(kCompared)>;

Registers registers_of(const Z80State& s) {
  return {s.af(), s.bc(), s.de(), s.hl(), s.af2, s.bc2,  s.de2,  s.hl2, s.ix,
          s.iy,   s.pc,   s.sp,   s.i,    s.im,  s.iff1, s.iff2, s.r()};
}

class Oracle {
 public:
  FlatBus bus;

  void load(const Z80State& s) {
    const Registers values = registers_of(s);
    for (std::size_t i = 0; i < values.size(); ++i) z80ex_set_reg(cpu_.get(), kCompared[i], values[i]);
    z80ex_set_reg(cpu_.get(), regR7, s.r());
  }

  Registers registers() const {
    Registers values;
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = z80ex_get_reg(cpu_.get(), kCompared[i]);
    values.back() = (values.back() & 0x7F) | (z80ex_get_reg(cpu_.get(), regR7) & 0x80);
    return values;
  }

  // To libz80ex a prefix is a step of its own.
  unsigned step() {
    unsigned cycles = z80ex_step(cpu_.get());
    for (unsigned i = 1; i < kLongestInstruction && z80ex_last_op_type(cpu_.get()) != 0; ++i)
      cycles += z80ex_step(cpu_.get());
    return cycles;
  }

  Z80EX_CONTEXT* cpu() { return cpu_.get(); }

 private:
  static FlatBus& of(void* user) { return *static_cast<FlatBus*>(user); }

  std::unique_ptr<Z80EX_CONTEXT, void (*)(Z80EX_CONTEXT*)> cpu_{
      z80ex_create(
          [](Z80EX_CONTEXT*, Z80EX_WORD at, int, void* user) { return of(user).read(at); }, &bus,
          [](Z80EX_CONTEXT*, Z80EX_WORD at, Z80EX_BYTE byte, void* user) { of(user).write(at, byte); }, &bus,
          [](Z80EX_CONTEXT*, Z80EX_WORD port, void* user) { return of(user).in(port); }, &bus,
          [](Z80EX_CONTEXT*, Z80EX_WORD port, Z80EX_BYTE byte, void* user) { of(user).out(port, byte); },
          &bus, [](Z80EX_CONTEXT*, void* user) { return of(user).input; }, &bus),
      z80ex_destroy};
};

class BesideZ80ex : public ::testing::Test {
 protected:
  BesideZ80ex() {
    for (unsigned address = 0; address <= 0xFFFF; ++address) poke(address, byte());
  }

  // Leans to the values at which flags change.
  std::uint8_t byte() {
    constexpr std::uint8_t kEdges[] = {0x00, 0x01, 0x0F, 0x10, 0x7F, 0x80, 0x99, 0xFF};
    return random_.one_in(3) ? kEdges[random_.below(std::size(kEdges))] : random_.below(256);
  }

  void poke(std::uint16_t address, std::uint8_t value) {
    bus_.memory[address] = oracle_.bus.memory[address] = value;
  }

  void draw_registers() {
    for (std::uint8_t* part : {&s_.a, &s_.f, &s_.b, &s_.c, &s_.d, &s_.e, &s_.h, &s_.l, &s_.i}) *part = byte();
    for (std::uint16_t* pair : {&s_.pc, &s_.sp, &s_.ix, &s_.iy, &s_.af2, &s_.bc2, &s_.de2, &s_.hl2}) {
      *pair = byte() << 8;
      *pair |= byte();
    }
    s_.set_r(byte());
    s_.im = random_.below(3);
    s_.iff2 = !random_.one_in(4);
    s_.iff1 = s_.iff2 && !random_.one_in(4);
  }

  // Puts an instruction at PC, other than a halt or a lone prefix, where the two count steps differently.
  std::string draw_instruction() {
    constexpr std::uint8_t kPrefixes[] = {0xCB, 0xDD, 0xED, 0xFD};
    std::array<std::uint8_t, kLongestInstruction> bytes;
    for (std::uint8_t& part : bytes) part = random_.below(256);
    if (random_.one_in(2)) bytes[0] = kPrefixes[random_.below(4)];
    if ((bytes[0] == 0xDD || bytes[0] == 0xFD) && random_.one_in(4)) bytes[1] = 0xCB;
    Instruction instruction = disassemble_z80(Cpu::z80, bytes, s_.pc, {});
    if (instruction.flow == Flow::stop || instruction.text.starts_with("db"))
      bytes[0] = 0, instruction.text = "nop";
    for (unsigned i = 0; i < bytes.size(); ++i) poke(s_.pc + i, bytes[i]);
    return instruction.text;
  }

  // libz80ex knows neither Q nor what a repeating block instruction does to F, and its WZ cannot be set.
  static unsigned flags_that_differ(const std::string& text, bool repeated) {
    constexpr unsigned kCopied = Z80State::kBit3 | Z80State::kBit5;
    if (repeated && (text.starts_with("in") || text.starts_with("ot")))
      return kCopied | Z80State::kHalfCarry | Z80State::kParity;
    const bool shows_hidden =
        text == "scf" || text == "ccf" || (text.starts_with("bit") && text.ends_with("(hl)"));
    return repeated || shows_hidden ? kCopied : 0;
  }

  ::testing::AssertionResult agree(unsigned ignored_flags) {
    Registers ours = registers_of(s_), theirs = oracle_.registers();
    ours[0] &= ~ignored_flags, theirs[0] &= ~ignored_flags;
    if (ours != theirs)
      return ::testing::AssertionFailure()
             << ::testing::PrintToString(ours) << " is not " << ::testing::PrintToString(theirs);
    const std::vector<FlatBus::Access>& writes = oracle_.bus.writes;
    if (!std::is_permutation(bus_.writes.begin(), bus_.writes.end(), writes.begin(), writes.end()))
      return ::testing::AssertionFailure() << "the writes differ";
    if (bus_.inputs != oracle_.bus.inputs || bus_.outputs != oracle_.bus.outputs)
      return ::testing::AssertionFailure() << "the port accesses differ";
    bus_.forget_accesses(), oracle_.bus.forget_accesses();
    return ::testing::AssertionSuccess();
  }

  void step_both(const std::string& text) {
    oracle_.load(s_);
    bus_.input = oracle_.bus.input = byte();
    const bool extended = bus_.memory[s_.pc] == 0xED;
    const unsigned cycles = step_z80(s_, bus_);
    ASSERT_EQ(cycles, oracle_.step()) << text;
    ASSERT_TRUE(agree(flags_that_differ(text, extended && cycles == 21))) << text;
  }

  Random random_{80};
  Z80State s_;
  FlatBus bus_;
  Oracle oracle_;
};

TEST_F(BesideZ80ex, RandomInstructionsGiveTheSameRegistersWritesPortsAndCycles) {
  for (unsigned i = 0; i < 100'000 && !HasFailure(); ++i) {
    if (i % 4 == 0) draw_registers();
    step_both(draw_instruction());
  }
}

TEST_F(BesideZ80ex, InterruptsAreAcceptedAtTheSamePoints) {
  unsigned accepted = 0, refused = 0;
  for (unsigned i = 0; i < 20'000; ++i) {
    draw_registers();
    const std::string text = draw_instruction();
    ASSERT_NO_FATAL_FAILURE(step_both(text));
    oracle_.load(s_);
    ASSERT_EQ(Z80<Cpu::z80>::accepts_interrupt(s_), z80ex_int_possible(oracle_.cpu()) != 0) << text;
    ++(Z80<Cpu::z80>::accepts_interrupt(s_) ? accepted : refused);
  }
  EXPECT_GT(accepted, 1000u);
  EXPECT_GT(refused, 1000u);
}

}  // namespace
}  // namespace listcheck::detail
