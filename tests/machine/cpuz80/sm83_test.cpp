#include <gtest/gtest.h>

#include <algorithm>

#include "support/random.hpp"
#include "tests/machine/cpuz80/cores.hpp"

namespace listcheck::detail {
namespace {

constexpr std::uint16_t kStart = 0x0150, kStack = 0xE000;

class Sm83Program : public ::testing::Test {
 protected:
  Sm83Program() { s.sp = kStack; }

  // Runs straight-line code to its end, and gives the M-cycles.
  unsigned run(const std::vector<std::uint8_t>& code) {
    std::copy(code.begin(), code.end(), bus.memory + kStart);
    s.pc = kStart;
    unsigned cycles = 0;
    for (std::size_t i = 0; i < code.size() && s.pc >= kStart && s.pc < kStart + code.size(); ++i)
      cycles += step_sm83(s, bus);
    return cycles;
  }

  Sm83State s;
  FlatBus bus;
};

TEST_F(Sm83Program, SeekingAFieldCostsThePublishedBytesAndCycles) {
  const struct {
    const char* name;
    std::vector<std::uint8_t> code;
    unsigned bytes, cycles;
    std::uint16_t from, to;
  } seeks[] = {
      {"inc l", {0x2C}, 1, 1, 0xC120, 0xC121},
      {"set 4,l", {0xCB, 0xE5}, 2, 2, 0xC120, 0xC130},
      {"ld a,n / add l / ld l,a", {0x3E, 7, 0x85, 0x6F}, 4, 4, 0xC120, 0xC127},
      {"ld hl,nn / add hl,de", {0x21, 7, 0, 0x19}, 4, 5, 0, 0xC127},
      {"ld a,n / and l / or n / ld l,a", {0x3E, 0xE0, 0xA5, 0xF6, 7, 0x6F}, 6, 6, 0xC139, 0xC127},
      {"five res b,l", {0xCB, 0x85, 0xCB, 0x8D, 0xCB, 0x95, 0xCB, 0x9D, 0xCB, 0xA5}, 10, 10, 0xC13F, 0xC120},
      {"ld l,n", {0x2E, 7}, 2, 2, 0xC1FF, 0xC107},
      {"next record by inc l", {0x7D, 0xF6, 0x1F, 0x6F, 0x2C}, 5, 5, 0xC127, 0xC140},
      {"next record by inc hl", {0x7D, 0xF6, 0x1F, 0x6F, 0x23}, 5, 6, 0xC1E7, 0xC200}};
  s.set_de(0xC120);
  for (const auto& seek : seeks) {
    SCOPED_TRACE(seek.name);
    s.set_hl(seek.from);
    EXPECT_EQ(run(seek.code), seek.cycles);
    EXPECT_EQ(s.pc, kStart + seek.bytes);
    EXPECT_EQ(s.hl(), seek.to);
  }
}

TEST_F(Sm83Program, ALoadOrStoreThroughHlAddsTwoCycles) {
  s.set_hl(0xC000);
  EXPECT_EQ(run({0x7E}), 2u);
  EXPECT_EQ(run({0x77}), 2u);
}

TEST_F(Sm83Program, EiTakesEffectAfterTheNextInstruction) {
  run({0xFB});
  EXPECT_FALSE(Sm83::accepts_interrupt(s));
  run({0x00});
  EXPECT_TRUE(Sm83::accepts_interrupt(s));
  run({0xF3});
  EXPECT_FALSE(Sm83::accepts_interrupt(s));
  run({0xFB, 0xF3});
  EXPECT_FALSE(Sm83::accepts_interrupt(s));
  run({0xFB, 0xFB});
  EXPECT_TRUE(Sm83::accepts_interrupt(s));
}

TEST_F(Sm83Program, HaltWaitsPastItsOpcode) {
  run({0x76});
  EXPECT_EQ(s.halt, Halt::waiting);
  EXPECT_EQ(s.pc, kStart + 1);
}

TEST_F(Sm83Program, RetiEnablesAtOnce) {
  bus.load(kStack, {0x34, 0x12});
  run({0xD9});
  EXPECT_EQ(s.pc, 0x1234);
  EXPECT_TRUE(Sm83::accepts_interrupt(s));
}

TEST_F(Sm83Program, ElevenOpcodesAreIllegalAndLeavePcOnThem) {
  std::vector<unsigned> illegal;
  for (unsigned opcode = 0; opcode < 256; ++opcode) {
    s.halt = Halt::running;
    run({static_cast<std::uint8_t>(opcode)});
    if (s.halt == Halt::illegal && s.pc == kStart) illegal.push_back(opcode);
  }
  EXPECT_EQ(illegal,
            (std::vector<unsigned>{0xD3, 0xDB, 0xDD, 0xE3, 0xE4, 0xEB, 0xEC, 0xED, 0xF4, 0xFC, 0xFD}));
}

TEST_F(Sm83Program, DaaMakesEverySumAndDifferenceDecimal) {
  const auto packed = [](unsigned n) { return n / 10 % 10 << 4 | n % 10; };
  for (unsigned left = 0; left < 100; ++left) {
    for (unsigned right = 0; right < 100; ++right) {
      s.a = packed(left), s.b = packed(right);
      run({0x80, 0x27});
      ASSERT_EQ(s.a, packed(left + right));
      ASSERT_EQ((s.f & Sm83State::kCarry) != 0, left + right > 99);
      s.a = packed(left);
      run({0x90, 0x27});
      ASSERT_EQ(s.a, packed(100 + left - right));
      ASSERT_EQ((s.f & Sm83State::kCarry) != 0, left < right);
    }
  }
}

// The Z80 has an oracle that is always at hand, so this holds the SM83 to it where the two are alike.
TEST_F(Sm83Program, LoadsArithmeticAndBitOpcodesAgreeWithTheZ80) {
  Random random(83);
  const auto flags_of = [](const Z80State& z80) {
    return (z80.f & Z80State::kZero) << 1 | (z80.f & Z80State::kSubtract) << 5 |
           (z80.f & Z80State::kHalfCarry) << 1 | (z80.f & Z80State::kCarry) << 4;
  };
  for (unsigned i = 0; i < 20'000; ++i) {
    const bool prefixed = random.one_in(2);
    const std::uint8_t opcode = prefixed ? random.below(256) : 0x40 + random.below(0x80);
    if (prefixed && opcode >> 3 == 6) continue;  // swap here, sll there
    Z80State z80;
    for (std::uint8_t* part : {&z80.a, &z80.f, &z80.b, &z80.c, &z80.d, &z80.e, &z80.h, &z80.l})
      *part = random.below(256);
    z80.h |= 0x80, z80.pc = kStart;
    static_cast<i8080::Registers&>(s) = z80;
    s.f = flags_of(z80);
    const std::uint16_t address = s.hl();
    const std::uint8_t before = bus.memory[address] = random.below(256);
    run(prefixed ? std::vector<std::uint8_t>{0xCB, opcode} : std::vector{opcode});
    const std::uint8_t after = std::exchange(bus.memory[address], before);
    step_z80(z80, bus);
    ASSERT_EQ((std::array<int, 6>{s.a, s.f, s.bc(), s.de(), s.hl(), after}),
              (std::array<int, 6>{z80.a, flags_of(z80), z80.bc(), z80.de(), z80.hl(), bus.memory[address]}))
        << (prefixed ? "CB " : "") << int{opcode};
  }
}

}  // namespace
}  // namespace listcheck::detail
