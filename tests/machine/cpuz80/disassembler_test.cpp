#include <gtest/gtest.h>

#include <array>
#include <set>

#include "machine/cpu/instruction.hpp"
#include "tests/machine/cpuz80/cores.hpp"

namespace listcheck::detail {
namespace {

using Bytes = std::array<std::uint8_t, kLongestInstruction>;
constexpr std::uint16_t kAt = 0x8000, kReturn = 0x4321;

Instruction decode(Cpu cpu, const Bytes& bytes, const AddressNamer& name = {}) {
  return cpu == Cpu::sm83 ? disassemble_sm83(bytes, kAt, name) : disassemble_z80(cpu, bytes, kAt, name);
}

void expect_texts(Cpu cpu, std::initializer_list<std::pair<Bytes, const char*>> cases) {
  for (const auto& [bytes, text] : cases) EXPECT_EQ(decode(cpu, bytes).text, text);
}

TEST(Z80Disassembler, WritesZilogSyntax) {
  expect_texts(Cpu::z80, {{{0x08}, "ex af,af'"},
                          {{0x10, 0xFE}, "djnz $8000"},
                          {{0x38, 0x10}, "jr c,$8012"},
                          {{0x21, 0x34, 0x12}, "ld hl,$1234"},
                          {{0x32, 0x34, 0x12}, "ld ($1234),a"},
                          {{0x66}, "ld h,(hl)"},
                          {{0x9E}, "sbc a,(hl)"},
                          {{0xFE, 0x1F}, "cp $1f"},
                          {{0xEC, 0x34, 0x12}, "call pe,$1234"},
                          {{0xF5}, "push af"},
                          {{0xEF}, "rst $28"},
                          {{0xDB, 0xFE}, "in a,($fe)"},
                          {{0xCB, 0x7E}, "bit 7,(hl)"},
                          {{0xCB, 0x34}, "sll h"},
                          {{0xED, 0x5B, 0x34, 0x12}, "ld de,($1234)"},
                          {{0xED, 0x62}, "sbc hl,hl"},
                          {{0xED, 0x71}, "out (c),0"},
                          {{0xED, 0x5E}, "im 2"},
                          {{0xED, 0xB9}, "cpdr"},
                          {{0xED, 0x30}, "db $ed,$30"}});
}

TEST(Z80Disassembler, PutsTheIndexRegisterOnlyWhereTheCpuDoes) {
  expect_texts(Cpu::z80, {{{0xDD, 0x66, 0x05}, "ld h,(ix+$05)"},
                          {{0xFD, 0x75, 0x80}, "ld (iy-$80),l"},
                          {{0xDD, 0x65}, "ld ixh,ixl"},
                          {{0xFD, 0x36, 0xFF, 0x42}, "ld (iy-$01),$42"},
                          {{0xDD, 0x29}, "add ix,ix"},
                          {{0xFD, 0xE9}, "jp (iy)"},
                          {{0xDD, 0xEB}, "ex de,hl"},
                          {{0xDD, 0xCB, 0x02, 0xC6}, "set 0,(ix+$02)"},
                          {{0xDD, 0xCB, 0x02, 0x04}, "rlc (ix+$02),h"},
                          {{0xFD, 0xCB, 0x02, 0x48}, "bit 1,(iy+$02)"},
                          {{0xDD, 0xFD}, "db $dd"}});
}

TEST(Z80Disassembler, KnowsTheOpcodesOfTheNext) {
  expect_texts(Cpu::z80n, {{{0xED, 0x30}, "mul d,e"},
                           {{0xED, 0x34, 0x15, 0x00}, "add hl,$0015"},
                           {{0xED, 0x8A, 0x12, 0x34}, "push $1234"},
                           {{0xED, 0x91, 0x07, 0x03}, "nextreg $07,$03"},
                           {{0xED, 0xB7}, "ldpirx"},
                           {{0xED, 0xB6}, "db $ed,$b6"}});
}

TEST(Sm83Disassembler, WritesRgbdsSyntax) {
  expect_texts(Cpu::sm83, {{{0x2A}, "ld a,[hl+]"},
                           {{0x36, 0x07}, "ld [hl],$07"},
                           {{0x08, 0x00, 0xC0}, "ld [$c000],sp"},
                           {{0xE0, 0x80}, "ldh [$ff80],a"},
                           {{0xE8, 0x02}, "add sp,$02"},
                           {{0xE8, 0xFE}, "add sp,-$02"},
                           {{0xF8, 0x02}, "ld hl,sp+$02"},
                           {{0xCB, 0x37}, "swap a"},
                           {{0xCB, 0x86}, "res 0,[hl]"},
                           {{0xD9}, "reti"},
                           {{0xDD}, "db $dd"}});
}

TEST(Z80Disassembler, NamesAddressesButNotSmallCounts) {
  const AddressNamer name = [](std::uint16_t address) { return address == 0x9999 ? "" : "Label"; };
  EXPECT_EQ(decode(Cpu::z80, {0xCD, 0x10, 0x00}, name).text, "call Label");
  EXPECT_EQ(decode(Cpu::z80, {0x2A, 0x00, 0xC0}, name).text, "ld hl,(Label)");
  EXPECT_EQ(decode(Cpu::z80, {0x21, 0x00, 0xC0}, name).text, "ld hl,Label");
  EXPECT_EQ(decode(Cpu::z80, {0x11, 0x15, 0x00}, name).text, "ld de,$0015");
  EXPECT_EQ(decode(Cpu::z80, {0xC3, 0x99, 0x99}, name).text, "jp $9999");
  EXPECT_EQ(decode(Cpu::sm83, {0xF0, 0x80}, name).text, "ldh a,[Label]");
}

// Runs the instruction with every flag clear and with every flag set, and compares where it goes.
template <class State, class B>
void expect_flow_as_run(Cpu cpu, unsigned (*step)(State&, B&), B& bus, const Bytes& bytes) {
  const Instruction instruction = decode(cpu, bytes);
  const std::uint16_t onward = kAt + instruction.length;
  bool fell_through = false, left = false;
  for (const bool set : {false, true}) {
    State s;
    s.pc = kAt, s.sp = 0xF000, s.f = set ? 0xFF : 0x00;
    // Either way a block instruction is in its last round, and `djnz` jumps one way only.
    const bool counts_b = bytes[0] == 0xED && bytes[1] % 4 >= 2 && bytes[1] <= 0xBB && bytes[1] != 0xB7;
    s.set_bc(bytes[0] == 0xED ? (counts_b ? 0x0100 : 0x0001) : set << 8);
    bus.load(kAt, {bytes[0], bytes[1], bytes[2], bytes[3]});
    bus.load(s.sp, {kReturn & 0xFF, kReturn >> 8});
    step(s, bus);
    ASSERT_EQ(s.halt != Halt::running, instruction.flow == Flow::stop) << instruction.text;
    if (s.halt == Halt::illegal) return;
    (s.pc == onward ? fell_through : left) = true;
    if (s.pc == onward) continue;
    EXPECT_EQ(s.pc, instruction.target.value_or(instruction.flow == Flow::ret ? kReturn : s.pc))
        << instruction.text;
    EXPECT_EQ(s.sp == 0xEFFE, instruction.flow == Flow::call) << instruction.text;
    EXPECT_EQ(s.sp == 0xF002, instruction.flow == Flow::ret) << instruction.text;
  }
  EXPECT_EQ(left, instruction.flow != Flow::onward && instruction.flow != Flow::stop) << instruction.text;
  EXPECT_EQ(left && fell_through, instruction.conditional) << instruction.text;
}

TEST(Z80Disassembler, EveryLengthAndFlowIsWhatTheCoreDoes) {
  NextBus bus;
  for (unsigned each = 0; each < 256; ++each) {
    const auto op = static_cast<std::uint8_t>(each);
    for (const Bytes& bytes :
         {Bytes{op, 0x44, 0x12, 0x56}, Bytes{0xCB, op}, Bytes{0xED, op, 0x34, 0x12},
          Bytes{0xDD, op, 0x34, 0x12}, Bytes{0xFD, op, 0x34, 0x12}, Bytes{0xDD, 0xCB, 0x34, op}}) {
      expect_flow_as_run<Z80State, FlatBus>(Cpu::z80, step_z80, bus, bytes);
      expect_flow_as_run(Cpu::z80n, step_z80n, bus, bytes);
    }
  }
}

TEST(Sm83Disassembler, EveryLengthAndFlowIsWhatTheCoreDoesAndNoTwoOpcodesReadAlike) {
  FlatBus bus;
  std::set<std::string> texts;
  for (unsigned each = 0; each < 256; ++each) {
    const auto op = static_cast<std::uint8_t>(each);
    for (const Bytes& bytes : {Bytes{op, 0x34, 0x12}, Bytes{0xCB, op}}) {
      expect_flow_as_run(Cpu::sm83, step_sm83, bus, bytes);
      texts.insert(decode(Cpu::sm83, bytes).text);
    }
  }
  EXPECT_EQ(texts.size(), 255u + 256u);
}

}  // namespace
}  // namespace listcheck::detail
