#include "machine/run/listing.hpp"

#include <fmt/core.h>

#include "support/text.hpp"

namespace listcheck::detail {

CodeBytes code_at(const Memory& memory, std::uint16_t address) {
  CodeBytes code;
  for (std::uint8_t& byte : code) byte = memory.byte(address++);
  return code;
}

Instruction instruction_at(Cpu cpu, const Memory& memory, std::uint16_t address) {
  const CodeBytes code = code_at(memory, address);
  return disassemble(cpu, code, address);
}

std::string disassembly(const Descriptor& descriptor, const CodeBytes& code, std::uint16_t address) {
  const auto name = [&descriptor](std::uint16_t used) { return descriptor.symbols.operand_name(used); };
  return disassemble(descriptor.cpu, code, address, name).text;
}

std::string place_name(const SymbolTable& symbols, std::uint16_t address) {
  const std::string label = symbols.name_of(address);
  return label.empty() ? fmt::format("${:04X}", address) : fmt::format("${:04X} ({})", address, label);
}

std::string code_place_name(const SymbolTable& symbols, std::uint16_t address) {
  std::vector<std::string> names;
  if (std::string label = symbols.name_of(address); !label.empty()) names.push_back(std::move(label));
  if (const auto source = symbols.line_at(address))
    names.push_back(fmt::format("{}:{}", printable(source->file), source->line));
  return fmt::format("${:04X}{}", address, names.empty() ? "" : " (" + join(names, ", ") + ")");
}

std::string register_values(Cpu cpu, const Number* slots) {
  std::vector<std::string> parts;
  for (const std::string_view name : {"a", "x", "y", "bc", "de", "hl", "ix", "iy", "sp", "carry", "zero"}) {
    const auto found = find_register(cpu, name);
    if (!found) continue;
    const Number value = found->of(slots);
    if (!found->is_flag()) {
      parts.push_back(fmt::format("{}=${:0{}X}", name, value, found->mask == 0xFF ? 2 : 4));
    } else if (value != 0) {
      parts.emplace_back(name);
    }
  }
  return join(parts, " ");
}

std::string loaded_ranges(std::span<const Image> images) {
  constexpr std::size_t kMostShown = 4;
  std::vector<std::string> ranges;
  for (const Image& image : images) {
    for (const Segment& segment : image.segments) {
      if (ranges.size() == kMostShown) return join(ranges, ", ") + " and more";
      ranges.push_back(
          fmt::format("${:04X}..${:04X}", segment.address, segment.address + segment.bytes.size() - 1));
    }
  }
  return join(ranges, ", ");
}

}  // namespace listcheck::detail
