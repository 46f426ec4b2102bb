#include "machine/mutate/alterations.hpp"

#include <gtest/gtest.h>

#include <set>

namespace listcheck::detail {
namespace {

using Texts = std::vector<std::string>;

Texts altered(Cpu cpu, const CodeBytes& code, Alteration kind) {
  Texts texts;
  for (const Altered& each : alterations_of(cpu, code)) {
    if (each.alteration == kind) texts.push_back(disassemble(cpu, each.code, 0).text);
  }
  return texts;
}

TEST(Alterations, NudgeAnAddressAsOneNumber) {
  EXPECT_EQ(altered(Cpu::mos6502, {0xAD, 0xFF, 0x12}, Alteration::operand),
            (Texts{"lda $1300", "lda $12fe"}));
}

TEST(Alterations, InvertABranchAndLeaveItsTarget) {
  EXPECT_EQ(altered(Cpu::mos6502, {0xF0, 0x04}, Alteration::branch), Texts{"bne $0006"});
  EXPECT_EQ(altered(Cpu::mos6502, {0xF0, 0x04}, Alteration::operand), Texts{});
}

TEST(Alterations, TellTheConditionCFromTheRegister) {
  EXPECT_EQ(altered(Cpu::z80, {0xD8}, Alteration::branch), Texts{"ret nc"});
  EXPECT_EQ(altered(Cpu::z80, {0xD8}, Alteration::reg), Texts{});
  EXPECT_EQ(altered(Cpu::z80, {0x0C}, Alteration::reg), Texts{"inc d"});
  EXPECT_EQ(altered(Cpu::z80, {0x0C}, Alteration::branch), Texts{});
}

TEST(Alterations, UseOnlyWhatTheCpuHas) {
  EXPECT_EQ(altered(Cpu::mos6502, {0x48}, Alteration::reg), Texts{});
  EXPECT_EQ(altered(Cpu::wdc65c02, {0x48}, Alteration::reg), Texts{"phx"});
}

TEST(Alterations, OfEveryOpcodeKeepItsLengthAndDifferFromItAndEachOther) {
  for (const Cpu cpu : {Cpu::wdc65c02, Cpu::sm83}) {
    for (unsigned opcode = 0; opcode <= 0xFF; ++opcode) {
      const CodeBytes code{static_cast<std::uint8_t>(opcode), 0x12, 0x34};
      const Instruction original = disassemble(cpu, code, 0);
      std::set<std::string> texts{original.text};
      for (const Altered& each : alterations_of(cpu, code)) {
        const Instruction instruction = disassemble(cpu, each.code, 0);
        EXPECT_TRUE(texts.insert(instruction.text).second) << original.text;
        EXPECT_EQ(instruction.length, each.alteration == Alteration::drop ? 1 : original.length)
            << original.text;
      }
      EXPECT_EQ(texts.size() == 1, original.text.starts_with("nop")) << original.text;
    }
  }
}

}  // namespace
}  // namespace listcheck::detail
