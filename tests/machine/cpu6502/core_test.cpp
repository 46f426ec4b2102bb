#include <gtest/gtest.h>

#include "tests/machine/cpu6502/board.hpp"

namespace listcheck::detail {
namespace {

using Writes = std::vector<FlatBus::Access>;

constexpr std::uint8_t kBrk = 0x00, kCli = 0x58, kSei = 0x78, kPlp = 0x28, kRti = 0x40, kNop = 0xea;

class Core6502 : public testing::TestWithParam<Cpu> {
 protected:
  Board board{GetParam()};
  Mos6502State& state = board.state;
};

INSTANTIATE_TEST_SUITE_P(Both, Core6502, testing::Values(Cpu::mos6502, Cpu::wdc65c02),
                         [](const auto& test) { return test.param == Cpu::mos6502 ? "Nmos" : "Wdc"; });

TEST_P(Core6502, AnIndexedLoadTakesFourCyclesAndAnIndexedStoreFive) {
  state.x = state.y = 0x7f;
  EXPECT_EQ(board.run({0xbd, 0x80, 0x20}), 4U);  // lda $2080,x
  EXPECT_EQ(board.run({0xb9, 0x80, 0x20}), 4U);  // lda $2080,y
  EXPECT_EQ(board.run({0x9d, 0x80, 0x20}), 5U);  // sta $2080,x
  EXPECT_EQ(board.run({0x99, 0x80, 0x20}), 5U);  // sta $2080,y
}

TEST_P(Core6502, OnlyTheLoadPaysForCrossingAPage) {
  state.x = 0x80;
  EXPECT_EQ(board.run({0xbd, 0x80, 0x20}), 5U);
  EXPECT_EQ(board.run({0x9d, 0x80, 0x20}), 5U);
}

TEST_P(Core6502, ABranchPaysForBeingTakenAndForLeavingThePage) {
  EXPECT_EQ(board.run({0xb0, 0x10}), 2U);  // bcs
  EXPECT_EQ(board.run({0x90, 0x10}), 3U);  // bcc
  EXPECT_EQ(state.pc, 0x0214);
  EXPECT_EQ(board.run({0x90, 0x80}), 4U);
  EXPECT_EQ(state.pc, 0x0196);
}

TEST_P(Core6502, AZeroPagePointerWrapsWithinThePage) {
  board.bus.load(0x00ff, {0x34, 0x56});
  board.bus.load(0x0000, {0x12});
  board.run({0x91, 0xff});  // sta ($ff),y
  EXPECT_EQ(board.bus.writes, (Writes{{0x1234, 0}}));
}

TEST_P(Core6502, OnlyTheNmosChipWrapsAnIndirectJumpWithinThePage) {
  board.bus.load(0x30ff, {0x34, 0x56});
  board.bus.load(0x3000, {0x12});
  board.run({0x6c, 0xff, 0x30});
  EXPECT_EQ(state.pc, GetParam() == Cpu::mos6502 ? 0x1234 : 0x5634);
}

TEST_P(Core6502, DecimalModeAddsAndSubtractsEveryPairOfNumbers) {
  const auto packed = [](int number) { return static_cast<std::uint8_t>(number / 10 * 16 + number % 10); };
  const auto gives = [&](std::uint8_t opcode, int left, int right, bool carry_in, int result, bool carry) {
    state = {.pc = 0x0200, .a = packed(left), .carry = carry_in, .decimal = true};
    board.run({opcode, packed(right)});
    return state.a == packed((result + 100) % 100) && state.carry == carry;
  };
  for (int pair = 0; pair < 20'000; ++pair) {
    const int left = pair / 200, right = pair / 2 % 100, carry = pair % 2;
    const int sum = left + right + carry, difference = left - right - 1 + carry;
    ASSERT_TRUE(gives(0x69, left, right, carry, sum, sum > 99)) << left << " + " << right;
    ASSERT_TRUE(gives(0xe9, left, right, carry, difference, difference >= 0)) << left << " - " << right;
  }
}

TEST_P(Core6502, ChangingAByteInPlaceWritesItOnce) {
  board.run({0xee, 0x00, 0x30});  // inc $3000
  EXPECT_EQ(board.bus.writes, (Writes{{0x3000, 1}}));
}

TEST_P(Core6502, ComparesAndSubtractionsReportTheirOperands) {
  state = {.pc = 0x0200, .a = 1, .x = 2, .y = 3};
  for (const std::uint8_t opcode : {0xc9, 0xe0, 0xc0, 0xe9}) board.run({opcode, 9});
  EXPECT_EQ(board.bus.comparisons, (decltype(board.bus.comparisons){{1, 9}, {2, 9}, {3, 9}, {1, 9}}));
}

TEST_P(Core6502, BrkPushesPcAndTheStatusAndMasksUntilRti) {
  board.bus.load(0xfffe, {0x00, 0x80});
  state.pc = 0x1232;
  state.set_p(0xd9);
  EXPECT_EQ(board.run({kBrk}), 7U);
  EXPECT_EQ(board.bus.writes, (Writes{{0x01ff, 0x12}, {0x01fe, 0x34}, {0x01fd, 0xf9}}));
  EXPECT_EQ(state.pc, 0x8000);
  EXPECT_EQ(state.decimal, GetParam() == Cpu::mos6502);
  EXPECT_FALSE(board.accepts_interrupt());

  board.run({kRti});
  EXPECT_EQ(state.pc, 0x1234);
  EXPECT_EQ(state.p(), 0xe9);
  EXPECT_EQ(state.s, 0xff);
  EXPECT_TRUE(board.accepts_interrupt());
}

TEST_P(Core6502, NoInterruptIsTakenStraightAfterCli) {
  state.masked = true;
  board.run({kCli});
  EXPECT_FALSE(board.accepts_interrupt());
  board.run({kNop});
  EXPECT_TRUE(board.accepts_interrupt());
  board.run({kCli});
  EXPECT_TRUE(board.accepts_interrupt());
}

TEST_P(Core6502, AnInterruptCanComeStraightAfterSeiButNoLater) {
  board.run({kSei});
  EXPECT_TRUE(board.accepts_interrupt());
  board.run({kNop});
  EXPECT_FALSE(board.accepts_interrupt());
  board.run({kSei});
  EXPECT_FALSE(board.accepts_interrupt());
}

TEST_P(Core6502, PlpChangesTheMaskOneInstructionLate) {
  state.s = 0xf0;
  board.bus.load(0x01f1, {Mos6502State::kMasked, 0});
  board.run({kPlp});
  EXPECT_TRUE(board.accepts_interrupt());
  board.run({kPlp});
  EXPECT_FALSE(board.accepts_interrupt());
  board.run({kNop});
  EXPECT_TRUE(board.accepts_interrupt());
}

TEST(Halting6502, JamStaysOnItsOpcode) {
  Board board{Cpu::mos6502};
  board.run({0x02});
  EXPECT_EQ(board.state.pc, 0x0200);
  EXPECT_EQ(board.state.halt, Halt::illegal);
}

TEST(Halting6502, ShxIsIllegalOnlyAcrossAPage) {
  Board board{Cpu::mos6502, {.pc = 0x0200, .x = 0xff, .y = 1}};
  board.run({0x9e, 0xfe, 0x30});
  EXPECT_EQ(board.bus.writes, (Writes{{0x30ff, 0x31}}));
  EXPECT_EQ(board.state.halt, Halt::running);
  board.run({0x9e, 0xff, 0x30});
  EXPECT_EQ(board.state.halt, Halt::illegal);
}

TEST(Halting6502, WaiWaitsPastItsOpcodeAndStpOnIt) {
  for (const auto& [opcode, stopped_at] : {std::pair{0xcb, 0x0201}, {0xdb, 0x0200}}) {
    Board board{Cpu::wdc65c02};
    board.run({static_cast<std::uint8_t>(opcode)});
    EXPECT_EQ(board.state.halt, Halt::waiting);
    EXPECT_EQ(board.state.pc, stopped_at);
  }
}

}  // namespace
}  // namespace listcheck::detail
