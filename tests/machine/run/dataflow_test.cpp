#include "machine/run/dataflow.hpp"

#include <gtest/gtest.h>

#include <algorithm>

namespace listcheck::detail {
namespace {

operand::Set sources_of(const Dataflow& flow, unsigned to) {
  const auto found = std::find_if(flow.results.begin(), flow.results.end(),
                                  [to](const Dataflow::Result& result) { return result.to == to; });
  return found != flow.results.end() ? found->from : operand::only(to);
}

unsigned part(Cpu cpu, std::string_view name) {
  const std::vector<Register> parts = parts_of(cpu);
  return std::find_if(parts.begin(), parts.end(), [&](const Register& each) { return each.name == name; }) -
         parts.begin();
}

operand::Set parts(Cpu cpu, std::initializer_list<std::string_view> names) {
  operand::Set set = 0;
  for (const std::string_view name : names) set |= operand::only(part(cpu, name));
  return set;
}

TEST(Dataflow, FollowsWhatAnInstructionComputesAndNotHowItIsSpelled) {
  constexpr Cpu kCpu = Cpu::z80;
  DataflowTable table(kCpu, z80_core(false));
  EXPECT_EQ(sources_of(table.of({0xAF}), part(kCpu, "a")), 0U);                       // xor a
  EXPECT_EQ(sources_of(table.of({0x9F}), part(kCpu, "a")), parts(kCpu, {"carry"}));   // sbc a,a
  EXPECT_EQ(sources_of(table.of({0x19}), part(kCpu, "l")), parts(kCpu, {"l", "e"}));  // add hl,de
  EXPECT_EQ(sources_of(table.of({0xED, 0x52}), part(kCpu, "overflow")),               // sbc hl,de
            parts(kCpu, {"h", "l", "d", "e", "carry"}));
  const operand::Set registers = operand::only(operand::kRead) - 1;
  EXPECT_EQ(table.of({0xED, 0xB1}).steering & registers, parts(kCpu, {"a", "b", "c", "h", "l"}));  // cpir
}

TEST(Dataflow, AnIndirectReadIsSteeredByItsPointerAndIndexAlone) {
  using operand::only, operand::kRead;
  DataflowTable table(Cpu::mos6502, mos6502_core());
  EXPECT_EQ(table.of({0xB1}).steering & (only(operand::kCode) - 1),  // lda (zp),y
            parts(Cpu::mos6502, {"y"}) | only(kRead) | only(kRead + 1));
}

TEST(Dataflow, FindsNothingMoreWithMoreSamples) {
  const std::tuple<Cpu, const Core&, std::uint8_t> pages[] = {{Cpu::mos6502, mos6502_core(), 0},
                                                              {Cpu::sm83, sm83_core(), 0},
                                                              {Cpu::z80n, z80_core(true), 0},
                                                              {Cpu::z80n, z80_core(true), 0xED}};
  for (const auto& [cpu, core, prefix] : pages) {
    DataflowTable usual(cpu, core), thorough(cpu, core, false, 768);
    for (unsigned opcode = 0; opcode < 0x100; ++opcode) {
      const auto byte = static_cast<std::uint8_t>(opcode);
      const CodeBytes code = prefix != 0 ? CodeBytes{prefix, byte} : CodeBytes{byte};
      const Dataflow &found = usual.of(code), &all = thorough.of(code);
      EXPECT_EQ(found.steering, all.steering) << name_of(cpu) << " " << +prefix << " " << opcode;
      for (const Dataflow::Result& result : all.results) {
        EXPECT_EQ(result.from & ~all.steering & ~sources_of(found, result.to), 0U)
            << name_of(cpu) << " " << +prefix << " " << opcode;
      }
    }
  }
}

}  // namespace
}  // namespace listcheck::detail
