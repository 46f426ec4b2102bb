// The SDCC linker's .noi and .map.
#include <algorithm>
#include <tuple>

#include "machine/symbols/formats.hpp"
#include "machine/symbols/words.hpp"

namespace listcheck::detail {
namespace {

constexpr std::size_t kMapNameWidth = 32, kNarrowNameWidth = 9;
constexpr std::uint32_t kLongestExit = 3;  // `jp`, in bytes

// With --debug the compiler adds C$file$line$... where a line begins, G$name$... for a global,
// Fmodule$name$... for a static, and the same after an X at a function's last instruction.
class SdccSymbols {
 public:
  explicit SdccSymbols(SymbolReader& reader) : reader_(reader) {}

  void add(std::string_view name, std::int64_t value, bool cut_short) {
    if (name.find('$') != std::string_view::npos && !name.starts_with('_')) return add_debug(name, value);
    add_symbol({.name = std::string(name), .value = value, .cut_short = cut_short});
  }

  void finish() {
    std::sort(lines_.begin(), lines_.end(), [](const LineStart& a, const LineStart& b) {
      return std::tie(a.address, a.line) < std::tie(b.address, b.line);
    });
    std::vector<std::int64_t> starts;
    starts.reserve(functions_.size());
    for (const auto& [name, function] : functions_) starts.push_back(function.start);
    std::sort(starts.begin(), starts.end());
    std::vector<LineStart> openings;
    for (const auto& [name, function] : functions_) {
      if (function.start < 0 || function.last < function.start || function.last > INT32_MAX) continue;
      const auto next = std::upper_bound(starts.begin(), starts.end(), function.last);
      if (next == starts.end() || *next > function.last + kLongestExit)
        ends_.push_back(function.last + kLongestExit);
      if (const auto label = labels_.find(function.start); label != labels_.end()) {
        Symbol& symbol = reader_.result().symbols[label->second];
        symbol.is_function = true;
        symbol.size = static_cast<std::uint32_t>(function.last - function.start + 1);
        symbol.limit = symbol.size + kLongestExit - 1;
      }
      // A line that comes up again keeps only its last address, so the function's first may be lost.
      const auto line = first_line_from(function.start);
      if (line != lines_.end() && line->address > function.start && line->address <= function.last)
        openings.push_back({function.start, line->file, line->line});
    }
    drop_empty_endings(starts);
    lines_.insert(lines_.end(), openings.begin(), openings.end());
    reader_.add_line_starts(std::move(lines_), std::move(ends_));
  }

 private:
  using LineStart = SymbolReader::LineStart;
  struct Function {
    std::int64_t start = -1, last = -1;
  };

  void add_symbol(Symbol symbol) {
    if (last_part(symbol.name).starts_with('_')) {
      ends_.push_back(symbol.value);
      labels_[symbol.value] = reader_.result().symbols.size();
    }
    reader_.add(std::move(symbol));
  }

  void add_debug(std::string_view name, std::int64_t value) {
    const std::string_view kind = take_field(name, '$');
    const std::string_view subject = take_field(name, '$');
    if (name.empty()) return;  // a map may have cut it
    if (kind == "C") {
      const std::string_view line = take_field(name, '$');
      if (!name.empty())
        lines_.push_back({value, reader_.source_file(subject), parse_decimal(line).value_or(0)});
    } else if (kind == "XG" || kind.starts_with("XF")) {
      functions_[{kind.substr(1), subject}].last = value;
    } else if (kind == "G" || (kind.size() > 1 && kind[0] == 'F')) {
      functions_[{kind, subject}].start = value;
      ends_.push_back(value);
      if (kind == "G" || subject.starts_with("__")) return;
      add_symbol({.name = std::string(kind.substr(1)) + "._" + std::string(subject),
                  .value = value,
                  .kind = SymbolKind::label});
    }
  }

  std::vector<LineStart>::iterator first_line_from(std::int64_t address) {
    return std::partition_point(lines_.begin(), lines_.end(),
                                [&](const LineStart& line) { return line.address < address; });
  }

  // A function that never returns has no last instruction, and its closing brace lies on the next function.
  void drop_empty_endings(const std::vector<std::int64_t>& starts) {
    for (const auto& [name, function] : functions_) {
      if (function.last <= function.start || !std::binary_search(starts.begin(), starts.end(), function.last))
        continue;
      const auto first = first_line_from(function.last);
      for (auto line = first;
           first != lines_.begin() && line != lines_.end() && line->address == function.last; ++line) {
        if (line->file != std::prev(first)->file) continue;
        line->line = 0;
        break;
      }
    }
  }

  SymbolReader& reader_;
  std::vector<LineStart> lines_;
  std::vector<std::int64_t> ends_;
  std::map<std::pair<std::string_view, std::string_view>, Function> functions_;  // by kind and name
  std::map<std::int64_t, std::size_t> labels_;  // of C, by their value with its bank
};

}  // namespace

bool is_noice_line(std::string_view line) {
  return take_word(line) == "DEF" && !take_word(line).empty() && parse_signed(line);
}

void read_noice(SymbolReader& reader) {
  SdccSymbols symbols(reader);
  while (auto line = reader.next_line()) {
    const std::string_view command = take_word(*line);
    if (command == "DEF" || command == "DEFS") {
      const std::string_view name = take_word(*line);
      symbols.add(name, reader.need(parse_signed(take_word(*line))), false);
    } else if (command.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ") != std::string_view::npos) {
      // Other NoICE commands, such as LOAD, define no symbol.
      reader.reject_line();
    }
  }
  symbols.finish();
}

bool is_sdcc_map_line(std::string_view line) {
  return line.starts_with("ASxxxx Linker") || (line.starts_with("Area ") && line.ends_with("(Attributes)"));
}

// Symbols are the rows `value name [module]` under each area's heading. A narrow map has three to a row,
// with a `|` between them.
void read_sdcc_map(SymbolReader& reader) {
  SdccSymbols symbols(reader);
  const std::size_t width =
      reader.content().find(" | ") != std::string_view::npos ? kNarrowNameWidth : kMapNameWidth;
  while (auto line = reader.next_line()) {
    if (line->starts_with("Files Linked")) break;
    if (line->starts_with("Decimal") || line->starts_with("Octal"))
      reader.fail("only a map in hexadecimal is read; use the linker's .noi");
    if (line->find('=') != std::string_view::npos) continue;
    while (!line->empty()) {
      std::string_view entry = take_field(*line, '|');
      const std::string_view first = take_word(entry), name = take_word(entry);
      if (const std::optional<std::int64_t> value = first.size() >= 4 ? parse_hex(first) : std::nullopt)
        symbols.add(name, *value, name.size() == width);
    }
  }
  symbols.finish();
}

}  // namespace listcheck::detail
