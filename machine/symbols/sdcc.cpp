// The SDCC linker's .noi and .map.
#include "machine/symbols/formats.hpp"
#include "machine/symbols/words.hpp"
#include "support/text.hpp"

namespace listcheck::detail {
namespace {

constexpr std::size_t kMapNameWidth = 32;

// With --debug the compiler adds C$file$line$..., for a line, and Fmodule$name$..., for a static.
void add_debug_symbol(SymbolReader& reader, std::string_view name, std::int64_t value) {
  const std::string_view kind = take_field(name, '$');
  const std::string_view subject = take_field(name, '$');
  if (name.empty()) return;  // a map may have cut it
  if (kind == "C") {
    const std::string_view line = take_field(name, '$');
    if (!name.empty())
      reader.add_span(value, 1, reader.source_file(subject), parse_decimal(line).value_or(0));
  } else if (kind.size() > 1 && kind[0] == 'F' && !subject.starts_with("__")) {
    reader.add({.name = std::string(kind.substr(1)) + "._" + std::string(subject),
                .value = value,
                .kind = SymbolKind::label});
  }
}

void add_symbol(SymbolReader& reader, std::string_view name, std::int64_t value, bool cut_short) {
  if (name.find('$') != std::string_view::npos && !name.starts_with('_')) {
    add_debug_symbol(reader, name, value);
  } else {
    reader.add({.name = std::string(name), .value = value, .cut_short = cut_short});
  }
}

}  // namespace

bool is_noice_line(std::string_view line) {
  return take_word(line) == "DEF" && !take_word(line).empty() && parse_signed(line);
}

void read_noice(SymbolReader& reader) {
  while (auto line = reader.next_line()) {
    const std::string_view command = take_word(*line);
    if (command == "DEF" || command == "DEFS") {
      const std::string_view name = take_word(*line);
      add_symbol(reader, name, reader.need(parse_signed(take_word(*line))), false);
    } else if (command.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ") != std::string_view::npos) {
      // Other NoICE commands, such as LOAD, define no symbol.
      reader.reject_line();
    }
  }
}

bool is_sdcc_map_line(std::string_view line) {
  return line.starts_with("ASxxxx Linker") || (line.starts_with("Area ") && line.ends_with("(Attributes)"));
}

// Symbols are the rows `value name [module]` under each area's heading.
void read_sdcc_map(SymbolReader& reader) {
  while (auto line = reader.next_line()) {
    if (line->starts_with("Files Linked")) break;
    if (line->starts_with("Decimal") || line->starts_with("Octal") ||
        line->find(" | ") != std::string_view::npos) {
      reader.fail("only a wide map in hexadecimal is read; use the linker's .noi");
    }
    const std::string_view first = take_word(*line);
    const std::optional<std::int64_t> value = first.size() >= 4 ? parse_hex(first) : std::nullopt;
    if (!value || line->find('=') != std::string_view::npos) continue;
    const std::string_view name = take_word(*line);
    add_symbol(reader, name, *value, name.size() == kMapNameWidth);
  }
}

}  // namespace listcheck::detail
