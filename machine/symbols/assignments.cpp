// ACME, 64tass, pasmo, sjasmplus, z88dk and KickAssembler write their symbols as source code.
#include <algorithm>
#include <vector>

#include "machine/symbols/formats.hpp"
#include "machine/symbols/words.hpp"
#include "support/text.hpp"

namespace listcheck::detail {
namespace {

constexpr std::size_t kDeepestScope = 64;

struct Assignment {
  std::string_view name, value, comment;
  bool is_equate = false;
};

// 64tass --dump-labels starts a line with `file:line:column: `.
std::string_view without_location(std::string_view line) {
  const std::size_t end = line.find(": ");
  if (end == std::string_view::npos) return line;
  std::string_view location = line.substr(0, end);
  for (int number = 0; number < 2; ++number) {
    const std::size_t colon = location.rfind(':');
    if (colon == std::string_view::npos || !parse_decimal(location.substr(colon + 1))) return line;
    location = location.substr(0, colon);
  }
  return location.find_first_of("=\"") == std::string_view::npos ? trim(line.substr(end + 1)) : line;
}

std::optional<Assignment> parse_assignment(std::string_view line) {
  line = without_location(line);
  // Keywords that tools put before a name: z88dk's .def files, and ACME's addresses.
  std::string_view rest = line;
  const std::string_view keyword = take_word(rest);
  if ((keyword == "DEFC" || keyword == "!addr") && !rest.starts_with('=')) line = rest;

  Assignment assignment{.name = line.substr(0, line.find_first_of(" \t="))};
  rest = trim(line.substr(assignment.name.size()));
  if (assignment.name.ends_with(':')) assignment.name.remove_suffix(1);
  if (rest.starts_with('=') || rest.starts_with(":=")) {
    take_field(rest, '=');
  } else {
    const std::string_view word = take_word(rest);
    assignment.is_equate = same_ignoring_case(word, "equ") || same_ignoring_case(word, ".equ") ||
                           same_ignoring_case(word, "defl");
    if (!assignment.is_equate) return std::nullopt;
  }
  assignment.value = take_field(rest, ';');
  assignment.comment = trim(rest);
  if (assignment.name.empty() || assignment.value.empty()) return std::nullopt;
  return assignment;
}

Assignment need_assignment(const SymbolReader& reader, std::string_view line) {
  const std::optional<Assignment> assignment = parse_assignment(line);
  if (!assignment) reader.reject_line();
  return *assignment;
}

// Nothing for strings, lists, fractions, addressing modes and huge numbers; an error for a damaged number.
std::optional<std::int64_t> integer_value(const SymbolReader& reader, std::string_view value) {
  constexpr std::size_t kLongestNumber = 17;
  if (value == "true" || value == "false") return value == "true" ? 1 : 0;
  const std::optional<std::int64_t> number = parse_signed(value);
  const bool starts_as_number = value[0] == '$' || (value[0] >= '0' && value[0] <= '9');
  if (!number && starts_as_number && value.size() <= kLongestNumber && value != "$" &&
      value.find_first_of(".,") == std::string_view::npos) {
    reader.fail(in_quotes(value) + " is not a number");
  }
  return number;
}

// pasmo numbers the locals of a PROC, and 64tass starts its own with an underscore.
bool is_local(std::string_view name) {
  return (name[0] >= '0' && name[0] <= '9') || name.find("._") != std::string_view::npos;
}

// `place` is `file:line`, or in C `file::function::level::block:line`.
std::optional<SymbolReader::LineStart> z88dk_line(SymbolReader& reader, std::int64_t address,
                                                  std::string_view place) {
  const std::size_t colon = place.rfind(':');
  if (colon == std::string_view::npos) return std::nullopt;
  const std::string_view file = place.substr(0, std::min(colon, place.find("::")));
  return {{address, reader.source_file(file), parse_decimal(place.substr(colon + 1)).value_or(0)}};
}

// Only the linker defines __head. Without it, labels that start from 0 are offsets into their sections.
void refuse_unlinked_z88dk(SymbolReader& reader) {
  const std::vector<Symbol>& symbols = reader.result().symbols;
  const auto is_linked = [](const Symbol& symbol) { return symbol.name == "__head"; };
  const auto is_offset = [](const Symbol& symbol) {
    return symbol.kind == SymbolKind::label && symbol.value < 0x100;
  };
  if (reader.is_format_given() || !lower_case(reader.file()).ends_with(".sym") ||
      std::any_of(symbols.begin(), symbols.end(), is_linked) ||
      std::none_of(symbols.begin(), symbols.end(), is_offset)) {
    return;
  }
  reader.refuse("z88dk writes its .sym before linking, with offsets for addresses; use the .map, from -m");
}

}  // namespace

bool is_assignment_line(std::string_view line) { return parse_assignment(line).has_value(); }

bool is_equate_line(std::string_view line) {
  const std::optional<Assignment> assignment = parse_assignment(line);
  return assignment && assignment->is_equate;
}

void read_assignments(SymbolReader& reader) {
  while (const auto line = reader.next_line()) {
    const Assignment assignment = need_assignment(reader, *line);
    if (const auto value = integer_value(reader, assignment.value)) {
      reader.add({.name = with_dots(assignment.name), .value = *value, .local = is_local(assignment.name)});
    }
  }
}

bool is_z88dk_line(std::string_view line) {
  const std::optional<Assignment> assignment = parse_assignment(line);
  return assignment &&
         (assignment->comment.starts_with("addr,") || assignment->comment.starts_with("const,"));
}

// name = $1020 ; addr, public, , module, section, file:line
void read_z88dk(SymbolReader& reader) {
  std::vector<SymbolReader::LineStart> c_lines;
  std::vector<std::int64_t> ends;
  while (const auto line = reader.next_line()) {
    const Assignment assignment = need_assignment(reader, *line);
    const std::int64_t value = reader.need(parse_signed(assignment.value));
    std::string_view rest = assignment.comment;
    const bool is_address = take_field(rest, ',') == "addr";
    const bool is_private = take_field(rest, ',') == "local";
    take_field(rest, ',');
    const std::string_view module = take_field(rest, ',');
    const std::string_view section = take_field(rest, ',');
    const bool marks_line =
        assignment.name.starts_with("__C_LINE_") || assignment.name.starts_with("__ASM_LINE_");
    const bool is_c_line = assignment.name.starts_with("__C_LINE_");
    // A C line outside every section made no code.
    const bool has_code = is_address && !(is_c_line && section.empty());
    if (const auto start = has_code ? z88dk_line(reader, value, trim(rest)) : std::nullopt)
      is_c_line ? c_lines.push_back(*start) : reader.add_span(value, 1, start->file, start->line);
    // Inside a C function, labels are private and have no underscore.
    if (!marks_line && is_address && (!is_private || assignment.name.starts_with('_')) &&
        !assignment.name.starts_with("__CDBINFO__"))
      ends.push_back(value);
    if (assignment.name.starts_with("__") && assignment.name.ends_with("_tail")) ends.push_back(value);
    if (marks_line || assignment.name.starts_with("__CDBINFO__")) continue;
    const std::string scope = is_private && !module.empty() ? std::string(module) + "." : "";
    reader.add({.name = scope + std::string(assignment.name),
                .value = value,
                .kind = is_address ? SymbolKind::label : SymbolKind::constant});
  }
  reader.add_line_starts(std::move(c_lines), std::move(ends));
  refuse_unlinked_z88dk(reader);
}

bool is_kickassembler_line(std::string_view line) {
  const std::string_view keyword = take_word(line);
  return (keyword == ".label" || keyword == ".namespace" || keyword == ".const") && !line.starts_with('=');
}

// `.label name=$1000` and `.namespace name`, either of which may open a scope with `{`.
void read_kickassembler(SymbolReader& reader) {
  std::string scope;
  std::vector<std::size_t> outer_lengths;
  std::string_view name;
  while (const auto line = reader.next_line()) {
    std::string_view rest = trim(line->substr(0, line->find("//")));
    if (rest == "}" && !outer_lengths.empty()) {
      scope.resize(outer_lengths.back());
      outer_lengths.pop_back();
      name = {};
      continue;
    }
    const bool opens = rest.ends_with('{');
    if (opens) rest.remove_suffix(1);
    const std::string_view keyword = take_word(rest);
    if (keyword == ".namespace") {
      name = rest;
    } else if (keyword == ".label" || keyword == ".const" || keyword == ".var") {
      const Assignment assignment = need_assignment(reader, rest);
      name = assignment.name;
      if (const auto value = integer_value(reader, assignment.value)) {
        reader.add({.name = scope + std::string(name),
                    .value = *value,
                    .kind = keyword == ".label" ? SymbolKind::unknown : SymbolKind::constant});
      }
    } else if (!keyword.empty()) {
      reader.reject_line();
    }
    if (!opens) continue;
    if (outer_lengths.size() == kDeepestScope)
      reader.fail("scopes may be at most " + std::to_string(kDeepestScope) + " deep");
    outer_lengths.push_back(scope.size());
    if (!name.empty()) scope.append(name).append(".");
    name = {};
  }
  if (!outer_lengths.empty()) reader.fail("the file is cut short: a '}' is missing");
}

}  // namespace listcheck::detail
