// The VICE monitor's labels, which many 6502 tools write, and the tables of dasm and xa65.
#include <algorithm>

#include "machine/symbols/formats.hpp"
#include "machine/symbols/words.hpp"
#include "support/text.hpp"

namespace listcheck::detail {
namespace {

bool adds_label(std::string_view command) {
  return same_ignoring_case(command, "al") || same_ignoring_case(command, "add_label");
}

// [C:][$]0801
std::optional<std::int64_t> vice_address(std::string_view word) {
  if (word.starts_with("C:") || word.starts_with("c:")) word.remove_prefix(2);
  return parse_hex(word.substr(word.starts_with('$') ? 1 : 0));
}

// Oscar64 writes an odd character as ?hh.
std::string unescaped(std::string_view name) {
  std::string plain;
  for (std::size_t at = 0; at < name.size(); ++at) {
    const auto code =
        name[at] == '?' && at + 2 < name.size() ? parse_hex(name.substr(at + 1, 2)) : std::nullopt;
    plain += code ? static_cast<char>(*code) : name[at];
    if (code) at += 2;
  }
  return plain;
}

// ca65's @loop and macro locals, cc65's L001F, and 64tass's routine._loop.
bool is_local_label(std::string_view name) {
  const bool is_numbered = name.size() == 5 && name[0] == 'L' && name[1] == '0' && parse_hex(name.substr(1));
  return is_numbered || name.starts_with('@') || name.starts_with("LOCAL-MACRO_SYMBOL-") ||
         name.find("._") != std::string_view::npos;
}

}  // namespace

bool is_vice_line(std::string_view line) {
  return adds_label(take_word(line)) && vice_address(take_word(line));
}

void read_vice(SymbolReader& reader) {
  while (auto line = reader.next_line()) {
    const std::string_view command = take_word(*line);
    if (!adds_label(command)) {
      // The file is a script for the monitor, and may hold its other commands, such as `break`.
      const auto is_letter = [](char c) {
        return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
      };
      if (!std::all_of(command.begin(), command.end(), is_letter) || line->starts_with('='))
        reader.reject_line();
      continue;
    }
    const std::int64_t value = reader.need(vice_address(take_word(*line)));
    const std::string_view written = take_field(*line, ';');
    const std::string name = with_dots(unescaped(written.substr(written.starts_with('.') ? 1 : 0)));
    reader.add({.name = name, .value = value, .local = is_local_label(name)});
  }
}

bool is_dasm_line(std::string_view line) { return line.starts_with("--- Symbol List"); }

// name value [str|????] [(flags)]; a local's name starts with the number of its subroutine.
void read_dasm(SymbolReader& reader) {
  while (auto line = reader.next_line()) {
    if (line->starts_with("---")) continue;
    const std::string_view name = take_word(*line);
    const std::optional<std::int64_t> value = parse_hex(take_word(*line));
    const std::string_view remark = take_word(*line);
    if (remark == "str" || remark == "????" || remark == "eqm") continue;
    reader.add(
        {.name = std::string(name), .value = reader.need(value), .local = name[0] >= '0' && name[0] <= '9'});
  }
}

bool is_xa65_line(std::string_view line) {
  take_field(line, ',');
  return take_field(line, ',').starts_with("0x") && parse_decimal(take_field(line, ','));
}

// name, value, block, flags. A block's number becomes a scope, so that a global name wins over a local one.
void read_xa65(SymbolReader& reader) {
  while (auto line = reader.next_line()) {
    const std::string name(take_field(*line, ','));
    const std::int64_t value = reader.need(parse_signed(take_field(*line, ',')));
    const std::int64_t block = reader.need(parse_decimal(take_field(*line, ',')));
    reader.add({.name = block == 0 ? name : std::to_string(block) + "." + name,
                .value = value,
                .local = block != 0});
  }
}

}  // namespace listcheck::detail
