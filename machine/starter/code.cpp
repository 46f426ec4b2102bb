#include "machine/starter/code.hpp"

#include <algorithm>
#include <vector>

#include "machine/cpu/instruction.hpp"

namespace listcheck::detail::starter {
namespace {

Cpu with_extensions(Cpu cpu) {
  return cpu == Cpu::mos6502 ? Cpu::wdc65c02 : cpu == Cpu::z80 ? Cpu::z80n : cpu;
}

// The 65C02's no-ops and bit instructions share opcodes with undocumented ones that 6502 programs use.
bool is_sure_sign(const Instruction& instruction) {
  const std::string_view text = instruction.text;
  return instruction.flow != Flow::stop && !text.starts_with("nop") && !text.starts_with("bb") &&
         !text.starts_with("rmb") && !text.starts_with("smb");
}

}  // namespace

CodeMap map_code(const Image& image, Cpu cpu, std::span<const std::uint16_t> entries) {
  std::vector<std::uint8_t> memory(kAddresses + kLongestInstruction);
  CodeMap map;
  AddressSet unvisited;
  for (const Segment& segment : image.segments) {
    std::copy(segment.bytes.begin(), segment.bytes.end(), memory.begin() + segment.address);
    for (std::size_t at = segment.address; at < segment.address + segment.bytes.size(); ++at) {
      map.loaded[at] = unvisited[at] = true;
      map.plausible[at] = memory[at] != 0 && memory[at] != 0xFF;
    }
  }
  std::vector<std::uint16_t> pending(entries.begin(), entries.end());
  std::erase_if(pending, [&](std::uint16_t entry) { return !map.plausible[entry]; });
  while (!pending.empty()) {
    const std::uint16_t address = pending.back();
    pending.pop_back();
    if (!unvisited[address]) continue;
    unvisited[address] = false;
    const InstructionBytes bytes(&memory[address], kLongestInstruction);
    const Instruction instruction = disassemble(with_extensions(cpu), bytes, address);
    if (is_sure_sign(instruction) && instruction.text != disassemble(cpu, bytes, address).text) {
      map.needs = with_extensions(cpu);
    }
    if (instruction.target) {
      pending.push_back(*instruction.target);
      if (instruction.conditional && instruction.flow == Flow::jump)
        map.branched_to[*instruction.target] = true;
    } else {
      disassemble(with_extensions(cpu), bytes, address, [&](std::uint16_t operand) {
        map.data[operand] = true;
        return std::string();
      });
    }
    if (instruction.leads_onward()) {
      pending.push_back(static_cast<std::uint16_t>(address + instruction.length));
    }
  }
  return map;
}

std::optional<std::uint16_t> likely_origin(std::string_view bytes, Cpu cpu,
                                           std::span<const std::uint16_t> labels) {
  constexpr std::size_t kMostLabels = 4096;
  if (bytes.size() > kAddresses) return std::nullopt;
  const char return_opcode = is_6502(cpu) ? '\x60' : '\xC9';
  AddressSet seen;
  std::vector<std::uint16_t> distinct;
  for (const std::uint16_t label : labels) {
    if (!seen[label] && distinct.size() < kMostLabels) distinct.push_back(label);
    seen[label] = true;
  }
  std::vector<std::uint32_t> votes(kAddresses - bytes.size() + 1);
  for (std::size_t offset = 0; offset < bytes.size(); ++offset) {
    if (offset != 0 && bytes[offset - 1] != return_opcode) continue;
    for (const std::uint16_t label : distinct) {
      if (label >= offset && label - offset < votes.size()) ++votes[label - offset];
    }
  }
  const auto best = std::max_element(votes.begin(), votes.end());
  if (*best < 2 || std::count(votes.begin(), votes.end(), *best) > 1) return std::nullopt;
  return static_cast<std::uint16_t>(best - votes.begin());
}

}  // namespace listcheck::detail::starter
