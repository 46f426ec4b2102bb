#include <gtest/gtest.h>

#include <array>
#include <cstdlib>

#include "machine/cpu/instruction.hpp"
#include "support/files.hpp"
#include "tests/helpers/scratch.hpp"
#include "tests/machine/cpu6502/board.hpp"

namespace listcheck::detail {
namespace {

using Bytes = std::array<std::uint8_t, kLongestInstruction>;

Instruction nmos(Bytes bytes, const AddressNamer& name = {}) {
  return disassemble_6502(Cpu::mos6502, bytes, 0x0200, name);
}

Instruction wdc(Bytes bytes, const AddressNamer& name = {}) {
  return disassemble_6502(Cpu::wdc65c02, bytes, 0x0200, name);
}

TEST(Disassemble6502, SpellsEveryMode) {
  EXPECT_EQ(nmos({0x60}).text, "rts");
  EXPECT_EQ(nmos({0x0a}).text, "asl a");
  EXPECT_EQ(nmos({0x29, 0x0f}).text, "and #$0f");
  EXPECT_EQ(nmos({0xa5, 0x02}).text, "lda $02");
  EXPECT_EQ(nmos({0xb5, 0x02}).text, "lda $02,x");
  EXPECT_EQ(nmos({0xb6, 0x02}).text, "ldx $02,y");
  EXPECT_EQ(nmos({0xa1, 0x02}).text, "lda ($02,x)");
  EXPECT_EQ(nmos({0xb1, 0x02}).text, "lda ($02),y");
  EXPECT_EQ(nmos({0xad, 0x02, 0x00}).text, "lda $0002");
  EXPECT_EQ(nmos({0x9d, 0xcd, 0xab}).text, "sta $abcd,x");
  EXPECT_EQ(nmos({0x99, 0xcd, 0xab}).text, "sta $abcd,y");
  EXPECT_EQ(nmos({0x6c, 0xcd, 0xab}).text, "jmp ($abcd)");
  EXPECT_EQ(nmos({0xd0, 0xfc}).text, "bne $01fe");
  EXPECT_EQ(wdc({0xb2, 0x02}).text, "lda ($02)");
  EXPECT_EQ(wdc({0x7c, 0xcd, 0xab}).text, "jmp ($abcd,x)");
  EXPECT_EQ(wdc({0xd7, 0x02}).text, "smb5 $02");
  EXPECT_EQ(wdc({0x3f, 0x02, 0x10}).text, "bbr3 $02,$0213");
}

TEST(Disassemble6502, NamesAddressesButNotImmediates) {
  const AddressNamer name = [](std::uint16_t at) { return at == 0x22 ? "obj" : at == 0x0203 ? "done" : ""; };
  EXPECT_EQ(nmos({0x91, 0x22}, name).text, "sta (obj),y");
  EXPECT_EQ(nmos({0x91, 0x23}, name).text, "sta ($23),y");
  EXPECT_EQ(nmos({0xa9, 0x22}, name).text, "lda #$22");
  EXPECT_EQ(wdc({0x8f, 0x22, 0x00}, name).text, "bbs0 obj,done");
}

TEST(Disassemble6502, SaysWhereControlGoes) {
  const auto flow = [](const Instruction& i) { return std::tuple(i.flow, i.conditional, i.target); };
  using Expected = decltype(flow({}));
  EXPECT_EQ(flow(nmos({0xad, 0x34, 0x12})), Expected(Flow::onward, false, std::nullopt));
  EXPECT_EQ(flow(nmos({0x20, 0x34, 0x12})), Expected(Flow::call, false, 0x1234));
  EXPECT_EQ(flow(nmos({0x4c, 0x34, 0x12})), Expected(Flow::jump, false, 0x1234));
  EXPECT_EQ(flow(nmos({0x6c, 0x34, 0x12})), Expected(Flow::jump, false, std::nullopt));
  EXPECT_EQ(flow(nmos({0xf0, 0x02})), Expected(Flow::jump, true, 0x0204));
  EXPECT_EQ(flow(wdc({0x80, 0x02})), Expected(Flow::jump, false, 0x0204));
  EXPECT_EQ(flow(wdc({0x0f, 0x00, 0x02})), Expected(Flow::jump, true, 0x0205));
  EXPECT_EQ(flow(nmos({0x60})), Expected(Flow::ret, false, std::nullopt));
  EXPECT_EQ(flow(nmos({0x02})), Expected(Flow::stop, false, std::nullopt));
}

// Several opcodes do the same thing, so ca65 may choose another; it must then read back as the same text.
void expect_ca65_to_reassemble(Cpu cpu, const std::string& cpu_name, std::size_t instructions) {
  std::vector<std::string> texts;
  std::string source = ".setcpu \"" + cpu_name + "\"\n";
  for (unsigned opcode = 0; opcode < 256; ++opcode) {
    const Bytes bytes = {static_cast<std::uint8_t>(opcode), 0x12, 0x34};
    const std::string text = disassemble_6502(cpu, bytes, 0x0200, {}).text;
    if (cpu == Cpu::wdc65c02 && (text.starts_with("nop ") || text == "wai" || text == "stp")) continue;
    texts.push_back(text);
    source += ".org $0200\n" + text + "\n.res $0204 - *\n";
  }
  ASSERT_EQ(texts.size(), instructions);

  const Scratch scratch;
  const std::string command = "'" LISTCHECK_CL65 "' -t none -o '" + scratch.path("all.bin") + "' '" +
                              scratch.write("all.s", source) + "'";
  ASSERT_EQ(std::system(command.c_str()), 0);
  const std::string image = read_bytes(scratch.path("all.bin"), kMebibyte);
  ASSERT_EQ(image.size(), texts.size() * kLongestInstruction);
  for (std::size_t i = 0; i < texts.size(); ++i) {
    Bytes bytes;
    std::copy_n(&image[i * bytes.size()], bytes.size(), bytes.begin());
    EXPECT_EQ(disassemble_6502(cpu, bytes, 0x0200, {}).text, texts[i]);
  }
}

TEST(Disassemble6502, Ca65ReadsItsTextAsTheSameInstructions) {
  if (std::string_view(LISTCHECK_CL65).empty()) GTEST_SKIP() << "cc65 is not installed";
  expect_ca65_to_reassemble(Cpu::mos6502, "6502X", 256);
  expect_ca65_to_reassemble(Cpu::wdc65c02, "65C02", 240);
}

TEST(Disassemble6502, LengthsAreThoseThatTheCoreStepsOver) {
  for (const Cpu cpu : {Cpu::mos6502, Cpu::wdc65c02}) {
    Board board{cpu};
    for (unsigned opcode = 0; opcode < 256; ++opcode) {
      const Bytes bytes = {static_cast<std::uint8_t>(opcode)};
      const Instruction instruction = disassemble_6502(cpu, bytes, 0x0200, {});
      if (instruction.flow != Flow::onward && !instruction.conditional) continue;
      board.state = {.pc = 0x0200};
      board.run({bytes[0], 0, 0});
      EXPECT_EQ(board.state.pc, 0x0200 + instruction.length) << instruction.text;
    }
  }
}

}  // namespace
}  // namespace listcheck::detail
