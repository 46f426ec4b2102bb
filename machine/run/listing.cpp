#include "machine/run/listing.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "support/text.hpp"

namespace listcheck::detail {
namespace {

// A round address that the mapper answers is taken for its register, and not for the ROM that lies under
// that.
bool is_register(const Descriptor& descriptor, const CodeBytes& code, std::uint16_t operand) {
  constexpr std::uint16_t kRound = 0x1000;
  const auto answers = [operand](const Hardware::Rule& rule) {
    return rule.space == Space::memory && rule.range.has(operand) && !rule.value;
  };
  const std::vector<Hardware::Rule>& rules = descriptor.hardware.on_write;
  return operand % kRound <= 1 && std::any_of(rules.begin(), rules.end(), answers) &&
         disassemble(descriptor.cpu, code, 0).flow == Flow::onward;
}

}  // namespace

CodeBytes code_at(const Memory& memory, Location first) {
  CodeBytes code;
  std::uint16_t address = first.address();
  for (std::uint8_t& byte : code) {
    byte = memory.byte(memory.space().beside({&first, 1}, address).value_or(memory.at(address)));
    ++address;
  }
  return code;
}

Instruction instruction_at(Cpu cpu, const Memory& memory, Location first) {
  const CodeBytes code = code_at(memory, first);
  return disassemble(cpu, code, first.address());
}

std::string disassembly(const Descriptor& descriptor, const CodeBytes& code,
                        std::span<const Location> known) {
  const auto name = [&](std::uint16_t used) {
    const std::optional<Location> at = descriptor.hardware.space.beside(known, used);
    return at && !is_register(descriptor, code, used) ? descriptor.symbols.operand_name(*at) : std::string();
  };
  return disassemble(descriptor.cpu, code, known.front().address(), name).text;
}

std::vector<Location> known_places(const Retired& retired, Location next) {
  std::vector<Location> known{retired.progress.last};
  known.insert(known.end(), retired.reads.begin(), retired.reads.end());
  for (std::size_t i = 0; i < retired.write_count; ++i) known.push_back(retired.writes[i].to);
  known.push_back(next);
  return known;
}

std::string with_bank(const AddressSpace& space, const std::string& label, Location at) {
  const std::string bank = space.bank_name(at);
  return bank.empty() ? label : label + (label.empty() ? "in " : " in ") + bank;
}

std::string address_name(const AddressSpace& space, Location at) {
  return with_bank(space, fmt::format("${:04X}", at.address()), at);
}

std::string place_name(const Descriptor& descriptor, Location at) {
  const std::string label = descriptor.symbols.name_of(at);
  return address_name(descriptor.hardware.space, at) + (label.empty() ? "" : " (" + label + ")");
}

std::string code_place_name(const Descriptor& descriptor, Location at) {
  std::vector<std::string> names;
  if (std::string label = descriptor.symbols.name_of(at); !label.empty()) names.push_back(std::move(label));
  if (const auto source = descriptor.symbols.line_at(at))
    names.push_back(fmt::format("{}:{}", printable(source->file), source->line));
  return address_name(descriptor.hardware.space, at) + (names.empty() ? "" : " (" + join(names, ", ") + ")");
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
    if (!image.whole.parts.empty()) ranges.push_back("the banks of " + printable(image.name));
    for (const Segment& segment : image.segments) {
      if (ranges.size() >= kMostShown) return join(ranges, ", ") + " and more";
      ranges.push_back(
          segment.bank
              ? fmt::format("{} from ${:04X} in bank {}", counted(segment.bytes.size(), "byte"),
                            segment.address, *segment.bank)
              : fmt::format("${:04X}..${:04X}", segment.address, segment.address + segment.bytes.size() - 1));
    }
  }
  return join(ranges, ", ");
}

}  // namespace listcheck::detail
