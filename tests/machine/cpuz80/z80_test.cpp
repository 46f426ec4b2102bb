#include <gtest/gtest.h>

#include <set>

#include "tests/machine/cpuz80/cores.hpp"

namespace listcheck::detail {
namespace {

using Accesses = std::vector<FlatBus::Access>;
using Core = Z80<Cpu::z80>;
constexpr std::uint16_t kStart = 0x8000, kStack = 0xF000;

class Z80Program : public ::testing::Test {
 protected:
  Z80Program() { s.pc = kStart, s.sp = kStack; }

  unsigned run(std::initializer_list<std::uint8_t> code) {
    bus.load(s.pc, code);
    return step_z80(s, bus);
  }

  Z80State s;
  NextBus bus;
};

TEST_F(Z80Program, RetnRestoresWhatAnNmiMasked) {
  s.iff2 = true;
  bus.load(kStack, {0x34, 0x12});
  EXPECT_FALSE(Core::accepts_interrupt(s));
  run({0xED, 0x45});
  EXPECT_EQ(s.pc, 0x1234);
  EXPECT_TRUE(Core::accepts_interrupt(s));
}

TEST_F(Z80Program, NoInterruptIsAcceptedStraightAfterAnyEi) {
  for (int i = 0; i < 2; ++i) {
    run({0xFB});
    EXPECT_FALSE(Core::accepts_interrupt(s));
  }
  run({0x00});
  EXPECT_TRUE(Core::accepts_interrupt(s));
  run({0xF3});
  EXPECT_FALSE(Core::accepts_interrupt(s));
}

TEST_F(Z80Program, TheLastOfSeveralPrefixesCountsAndNoInterruptSplitsThem) {
  s.iff1 = s.iff2 = true;
  EXPECT_EQ(run({0xDD, 0xFD, 0x21, 0x34, 0x12}), 4u);
  EXPECT_FALSE(Core::accepts_interrupt(s));
  EXPECT_EQ(step_z80(s, bus), 14u);
  EXPECT_EQ(s.ix, 0);
  EXPECT_EQ(s.iy, 0x1234);
  EXPECT_EQ(s.r(), 3);
  EXPECT_TRUE(Core::accepts_interrupt(s));
}

TEST_F(Z80Program, HaltWaitsPastItsOpcode) {
  run({0x76});
  EXPECT_EQ(s.halt, Halt::waiting);
  EXPECT_EQ(s.pc, kStart + 1);
}

TEST_F(Z80Program, LdAIShowsWhetherInterruptsAreEnabled) {
  for (const bool enabled : {true, false}) {
    s.iff1 = s.iff2 = enabled;
    run({0xED, 0x57});
    EXPECT_EQ((s.f & Z80State::kParity) != 0, enabled);
  }
}

TEST_F(Z80Program, AnUndefinedOpcodeIsIllegalAndLeavesPcOnIt) {
  run({0xED, 0x30});
  EXPECT_EQ(s.halt, Halt::illegal);
  EXPECT_EQ(s.pc, kStart);
}

TEST_F(Z80Program, ComparesAndSubtractionsShowTheirOperandsToTheBus) {
  s.a = 5, s.set_hl(0x1234), s.set_de(0x1000);
  run({0xFE, 0x07});  // cp 7
  run({0xC6, 0x01});  // add a,1
  run({0xED, 0x52});  // sbc hl,de
  EXPECT_EQ(bus.comparisons, (decltype(bus.comparisons){{5, 7}, {0x1234, 0x1000}}));
}

class Z80nProgram : public Z80Program {
 protected:
  unsigned run(std::initializer_list<std::uint8_t> after_ed) {
    s.pc = kStart;
    bus.memory[kStart] = 0xED;
    bus.load(kStart + 1, after_ed);
    return step_z80n(s, bus);
  }
};

TEST_F(Z80nProgram, AddsExactlyTwentyNineOpcodes) {
  std::set<unsigned> added;
  for (unsigned opcode = 0; opcode < 256; ++opcode) {
    Z80State plain;
    bus.load(0, {0xED, static_cast<std::uint8_t>(opcode)});
    step_z80(plain, bus);
    s = {};
    run({static_cast<std::uint8_t>(opcode)});
    if (plain.halt != s.halt) added.insert(opcode);
  }
  EXPECT_EQ(added, (std::set<unsigned>{0x23, 0x24, 0x27, 0x28, 0x29, 0x2A, 0x2B, 0x2C, 0x30, 0x31,
                                       0x32, 0x33, 0x34, 0x35, 0x36, 0x8A, 0x90, 0x91, 0x92, 0x93,
                                       0x94, 0x95, 0x98, 0xA4, 0xA5, 0xAC, 0xB4, 0xB7, 0xBC}));
}

TEST_F(Z80nProgram, RegisterOpcodesChangeTheirResultAloneAndKeepTheFlags) {
  using Values = std::array<unsigned, 4>;  // a, bc, de, hl
  const struct {
    const char* name;
    std::uint8_t opcode;
    Values before, after;
    unsigned length = 2, cycles = 8;
  } cases[] = {{"swapnib", 0x23, {0x1E, 1, 2, 3}, {0xE1, 1, 2, 3}},
               {"mirror", 0x24, {0xC5, 1, 2, 3}, {0xA3, 1, 2, 3}},
               {"bsla", 0x28, {0, 0x2400, 0x9234, 3}, {0, 0x2400, 0x2340, 3}},
               {"bsla far", 0x28, {0, 0x1F00, 0xFFFF, 3}, {0, 0x1F00, 0x0000, 3}},
               {"bsra", 0x29, {0, 0x2400, 0x9234, 3}, {0, 0x2400, 0xF923, 3}},
               {"bsra far", 0x29, {0, 0x1100, 0x7FFF, 3}, {0, 0x1100, 0x0000, 3}},
               {"bsrl", 0x2A, {0, 0x2400, 0x9234, 3}, {0, 0x2400, 0x0923, 3}},
               {"bsrf", 0x2B, {0, 0x2400, 0x1234, 3}, {0, 0x2400, 0xF123, 3}},
               {"bsrf far", 0x2B, {0, 0x1F00, 0x0000, 3}, {0, 0x1F00, 0xFFFF, 3}},
               {"brlc", 0x2C, {0, 0x1400, 0x9234, 3}, {0, 0x1400, 0x2349, 3}},
               {"mul", 0x30, {0, 1, 0xFFFE, 3}, {0, 1, 0xFD02, 3}},
               {"add hl,nn", 0x34, {0, 1, 2, 0xF0F0}, {0, 1, 2, 0x0324}, 4, 16},
               {"add de,nn", 0x35, {0, 1, 2, 3}, {0, 1, 0x1236, 3}, 4, 16},
               {"add bc,nn", 0x36, {0, 1, 2, 3}, {0, 0x1235, 2, 3}, 4, 16},
               {"pixeldn", 0x93, {0, 1, 2, 0x4005}, {0, 1, 2, 0x4105}},
               {"pixeldn to the next cell", 0x93, {0, 1, 2, 0x4705}, {0, 1, 2, 0x4025}},
               {"pixeldn to the next third", 0x93, {0, 1, 2, 0xC7E5}, {0, 1, 2, 0xC805}},
               {"pixeldn from row 255", 0x93, {0, 1, 2, 0x5FE5}, {0, 1, 2, 0x4005}},
               {"pixelad", 0x94, {0, 1, 0xBFFF, 3}, {0, 1, 0xBFFF, 0x57FF}},
               {"pixelad inside", 0x94, {0, 1, 0x5329, 3}, {0, 1, 0x5329, 0x4B45}},
               {"setae", 0x95, {0, 1, 0x00FA, 3}, {0x20, 1, 0x00FA, 3}}};
  for (const auto& each : cases) {
    for (const std::uint8_t flags : {0x00, 0xFF}) {
      SCOPED_TRACE(each.name);
      s.a = each.before[0], s.f = flags;
      s.set_bc(each.before[1]), s.set_de(each.before[2]), s.set_hl(each.before[3]);
      EXPECT_EQ(run({each.opcode, 0x34, 0x12}), each.cycles);
      EXPECT_EQ((Values{s.a, s.bc(), s.de(), s.hl()}), each.after);
      EXPECT_EQ(s.f, flags);
      EXPECT_EQ(s.pc, kStart + each.length);
    }
  }
}

TEST_F(Z80nProgram, AddsTheAccumulatorUnsignedAndKeepsAllFlagsButCarry) {
  s.a = 0x80, s.f = 0xFF, s.set_hl(0xFFF0), s.set_de(0x1080), s.set_bc(0x2000);
  for (const std::uint8_t opcode : {0x31, 0x32, 0x33}) EXPECT_EQ(run({opcode}), 8u);
  EXPECT_EQ(s.hl(), 0x0070);
  EXPECT_EQ(s.de(), 0x1100);
  EXPECT_EQ(s.bc(), 0x2080);
  EXPECT_EQ(s.f, 0xFE);
}

TEST_F(Z80nProgram, TestSetsTheFlagsOfAndButKeepsA) {
  for (const std::uint8_t mask : {0x00, 0x0F, 0x81, 0xFF}) {
    s.a = 0xB0, s.f = 0xFF;
    Z80State plain = s;
    bus.load(plain.pc = 0, {0xE6, mask});
    step_z80(plain, bus);
    EXPECT_EQ(run({0x27, mask}), 11u);
    EXPECT_EQ(s.af(), 0xB000 | plain.f);
  }
}

TEST_F(Z80nProgram, PushTakesItsOperandHighByteFirst) {
  EXPECT_EQ(run({0x8A, 0x12, 0x34}), 23u);
  EXPECT_EQ(bus.writes, (Accesses{{kStack - 1, 0x12}, {kStack - 2, 0x34}}));
  EXPECT_EQ(s.sp, kStack - 2);
}

TEST_F(Z80nProgram, OutinbLeavesBAlone) {
  s.set_bc(0x015B), s.set_hl(0x90FF), bus.memory[0x90FF] = 0x42;
  EXPECT_EQ(run({0x90}), 16u);
  EXPECT_EQ(bus.outputs, (Accesses{{0x015B, 0x42}}));
  EXPECT_EQ(s.hl(), 0x9100);
  EXPECT_EQ(s.bc(), 0x015B);
}

TEST_F(Z80nProgram, NextregWritesTheRegisterAndNoPort) {
  s.a = 0x55;
  EXPECT_EQ(run({0x91, 0x07, 0x03}), 20u);
  EXPECT_EQ(s.pc, kStart + 4);
  EXPECT_EQ(run({0x92, 0x15}), 17u);
  EXPECT_EQ(s.pc, kStart + 3);
  EXPECT_EQ(bus.next_registers, (Accesses{{0x07, 0x03}, {0x15, 0x55}}));
  EXPECT_EQ(bus.outputs, Accesses{});
}

TEST_F(Z80nProgram, JpCStaysInTheSixteenKilobytesOfTheNextInstruction) {
  s.pc = 0xBFFE, s.set_bc(0x1234), bus.input = 0x81;
  bus.load(s.pc, {0xED, 0x98});
  EXPECT_EQ(step_z80n(s, bus), 13u);
  EXPECT_EQ(s.pc, 0xC000 + 0x81 * 64);
  EXPECT_EQ(bus.inputs, (Accesses{{0x1234, 0x81}}));
}

TEST_F(Z80nProgram, LdwsStepsLAndDWithoutCarriesAndSetsTheFlagsOfIncD) {
  s.set_hl(0x90FF), s.set_de(0xFF10), s.f = Z80State::kCarry, bus.memory[0x90FF] = 0x42;
  EXPECT_EQ(run({0xA5}), 14u);
  EXPECT_EQ(bus.writes, (Accesses{{0xFF10, 0x42}}));
  EXPECT_EQ(s.hl(), 0x9000);
  EXPECT_EQ(s.de(), 0x0010);
  EXPECT_EQ(s.f, Z80State::kZero | Z80State::kHalfCarry | Z80State::kCarry);
}

TEST_F(Z80nProgram, MaskedCopiesLeaveOutBytesEqualToAAndAlwaysWriteUpward) {
  bus.load(0x9000, {10, 11, 99, 13, 14, 15, 16, 17});
  const struct {
    const char* name;
    std::uint8_t opcode;
    std::uint16_t from, end;
    unsigned rounds;
    Accesses writes;
  } cases[] = {{"ldix", 0xA4, 0x9001, 0x9002, 1, {{0xA007, 11}}},
               {"ldix of A", 0xA4, 0x9002, 0x9003, 1, {}},
               {"lddx", 0xAC, 0x9001, 0x9000, 1, {{0xA007, 11}}},
               {"ldirx", 0xB4, 0x9001, 0x9005, 4, {{0xA007, 11}, {0xA009, 13}, {0xA00A, 14}}},
               {"lddrx", 0xBC, 0x9003, 0x8FFF, 4, {{0xA007, 13}, {0xA009, 11}, {0xA00A, 10}}},
               {"ldpirx", 0xB7, 0x9003, 0x9003, 4, {{0xA007, 17}, {0xA008, 10}, {0xA009, 11}}}};
  for (const auto& each : cases) {
    SCOPED_TRACE(each.name);
    bus.forget_accesses();
    s.a = 99, s.set_hl(each.from), s.set_de(0xA007), s.set_bc(4);
    for (unsigned round = 1; round <= each.rounds; ++round) {
      EXPECT_EQ(run({each.opcode}), round < each.rounds ? 21u : 16u);
      EXPECT_EQ(s.pc, round < each.rounds ? kStart : kStart + 2);
    }
    EXPECT_EQ(bus.writes, each.writes);
    EXPECT_EQ(s.hl(), each.end);
    EXPECT_EQ(s.de(), 0xA007 + each.rounds);
    EXPECT_EQ(s.bc(), 4 - each.rounds);
  }
}

}  // namespace
}  // namespace listcheck::detail
