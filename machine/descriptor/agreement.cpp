// Finds a routine that the image has somewhere other than at its label, as when a second origin left no gap
// in a raw file. Running it would blame the program for the build's mistake.
#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "machine/cpu/instruction.hpp"
#include "machine/descriptor/reading.hpp"
#include "support/text.hpp"

namespace listcheck::detail {
namespace {

constexpr std::size_t kMostLines = 32, kFewestLines = 6, kFewestLong = 3;

// ld65 records where in its output each label's bytes went.
std::optional<std::int64_t> place_by_offset(const SymbolTable& symbols, const Symbol& label,
                                            const Image& image) {
  if (!label.output_offset) return std::nullopt;
  const Output& output = symbols.outputs()[label.paging.output - 1];
  if (std::filesystem::path(output.name).filename() != image.name) return std::nullopt;
  const auto shift_of = [](const Symbol& symbol) { return symbol.value - *symbol.output_offset; };
  const bool all_shift_alike =
      std::all_of(symbols.symbols().begin(), symbols.symbols().end(), [&](const Symbol& other) {
        return !other.output_offset || other.paging.output != label.paging.output ||
               shift_of(other) == shift_of(label);
      });
  // A header may have been added or taken off since.
  if (all_shift_alike && output.size != image.file_size) return std::nullopt;
  return *image.origin + *label.output_offset;
}

// The lengths of the lines of code from the label on.
std::vector<std::uint32_t> line_lengths(const SymbolTable& symbols, const Symbol& label) {
  std::set<std::int64_t> starts;
  for (const SourceSpan& span : symbols.spans()) {
    const std::int64_t offset = span.address - label.value;
    if (span.is_instruction && span.paging == label.paging && offset >= 0 &&
        offset <= std::int64_t{kMostLines * kLongestInstruction})
      starts.insert(offset);
  }
  std::vector<std::uint32_t> lengths;
  for (auto start = starts.find(0); start != starts.end() && std::next(start) != starts.end(); ++start) {
    const std::int64_t length = *std::next(start) - *start;
    if (length > std::int64_t{kLongestInstruction} || lengths.size() == kMostLines) break;
    lengths.push_back(length);
  }
  return lengths;
}

Instruction instruction_in(Cpu cpu, const Segment& segment, std::size_t offset) {
  std::array<std::uint8_t, kLongestInstruction> code{};
  for (std::size_t i = 0; i < code.size() && offset + i < segment.bytes.size(); ++i)
    code[i] = segment.bytes[offset + i];
  return disassemble(cpu, code, 0);
}

// A line may hold several instructions, or a call and its data; but not padding, nor part of an instruction.
bool could_be_line(Cpu cpu, const Segment& segment, std::size_t offset, std::uint32_t length) {
  for (const std::size_t end = offset + length; offset < end && offset < segment.bytes.size();) {
    const Instruction instruction = instruction_in(cpu, segment, offset);
    const bool is_padding =
        segment.bytes[offset] == 0 || segment.bytes[offset] == 0xFF || !instruction.leads_onward();
    offset += instruction.length;
    if (offset == end) return true;
    if (is_padding || instruction.flow == Flow::call) return !is_padding && offset < end;
  }
  return false;
}

// sjasmplus records where each line begins. Its lengths must fit badly at the label, and exactly somewhere
// else.
std::optional<std::int64_t> place_by_lines(const Descriptor& descriptor, const Symbol& label,
                                           const Segment& segment) {
  const std::vector<std::uint32_t> lengths = line_lengths(descriptor.symbols, label);
  std::size_t offset = label.value - segment.address, long_lines = 0, misfits = 0;
  bool is_impossible = false;
  for (const std::uint32_t length : lengths) {
    long_lines += length > 1 ? 1 : 0;
    misfits += instruction_in(descriptor.cpu, segment, offset).length != length ? 1 : 0;
    is_impossible |= !could_be_line(descriptor.cpu, segment, offset, length);
    offset += length;
  }
  if (lengths.size() < kFewestLines || long_lines < kFewestLong || 2 * misfits < long_lines || !is_impossible)
    return std::nullopt;
  for (std::size_t start = 0; start < segment.bytes.size(); ++start) {
    offset = start;
    const auto fits = [&](std::uint32_t length) {
      return instruction_in(descriptor.cpu, segment, std::exchange(offset, offset + length)).length == length;
    };
    if (std::all_of(lengths.begin(), lengths.end(), fits)) return segment.address + start;
  }
  return std::nullopt;
}

std::string disagreement(const Descriptor& descriptor, const Symbol& label) {
  for (const Image& image : descriptor.images) {
    if (!image.origin || image.segments.front().bank) continue;
    const Segment& segment = image.segments.front();
    if (label.value < segment.address || label.value - segment.address >= std::ssize(segment.bytes)) continue;
    if (label.bank && descriptor.hardware.space.in_bank(label.value, *label.bank) !=
                          descriptor.hardware.space.at_power_on().at(label.value))
      continue;
    std::optional<std::int64_t> place = place_by_offset(descriptor.symbols, label, image);
    if (!place) place = place_by_lines(descriptor, label, segment);
    if (place.value_or(label.value) == label.value) continue;
    return fmt::format(
        "the image and the labels disagree: {} is ${:04X}, but its code lies at ${:04X} once {} is loaded. "
        "A second origin leaves no gap in a raw file: fill the gap, or use a format with addresses; or else "
        "'at' is wrong",
        in_quotes(label.name), label.value, *place, printable(image.name));
  }
  return "";
}

}  // namespace

void compare_image_with_labels(Descriptor& descriptor) {
  std::set<const Symbol*> compared;
  const auto compare = [&](Procedure& procedure) {
    for (Routine& step : procedure.steps) {
      const Symbol* label = step.call ? descriptor.symbols.find(trim(step.call->text)).symbol : nullptr;
      if (label != nullptr && step.address() == label->value && compared.insert(label).second)
        step.misplaced = disagreement(descriptor, *label);
    }
  };
  compare(descriptor.init);
  std::for_each(descriptor.procedures.begin(), descriptor.procedures.end(), compare);
}

}  // namespace listcheck::detail
