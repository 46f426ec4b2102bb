#include "machine/symbols/reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>
#include <utility>

#include "support/errors.hpp"
#include "support/text.hpp"

namespace listcheck::detail {
namespace {

constexpr std::size_t kMostSpans = 4 * kMostSymbols;
constexpr std::int64_t kLongestLine = 4096;  // in bytes of code

bool is_comment(std::string_view line) { return line[0] == ';' || line[0] == '#' || line.starts_with("//"); }
bool is_in_switchable_bank(std::int64_t address) { return address >= 0x4000 && address < 0x8000; }

// __BSS_RUN__ (ld65), s__DATA (SDCC), __Ltext and .bss (GNU ld), __code_head (z88dk), __bss_start (lld).
bool is_made_by_linker(std::string_view name) {
  constexpr std::string_view kEndings[] = {"__", "_head", "_tail", "_size", "_start", "_end"};
  constexpr std::string_view kSections[] = {"text", "data", "bss", "abs"};
  const auto ends_name = [&](std::string_view ending) { return name.ends_with(ending); };
  if (name.starts_with("s__") || name.starts_with("l__") || name.starts_with(".__.")) return true;
  if (name.starts_with("__") && std::any_of(std::begin(kEndings), std::end(kEndings), ends_name)) return true;
  const std::size_t prefix = name.starts_with('.')                                ? 1
                             : name.starts_with("__L") || name.starts_with("__H") ? 3
                                                                                  : 0;
  return prefix != 0 && std::count(std::begin(kSections), std::end(kSections), name.substr(prefix)) != 0;
}

}  // namespace

SymbolReader::SymbolReader(const std::string& file, std::string_view content, std::string_view format,
                           const SymbolOptions& options)
    : content_(content),
      rest_(content),
      options_(options),
      result_{.file = file, .format = std::string(format)} {}

std::optional<std::string_view> SymbolReader::next_line() {
  while (!rest_.empty()) {
    ++line_number_;
    line_ = trim(take_line(rest_));
    if (!line_.empty() && !is_comment(line_)) return line_;
  }
  return std::nullopt;
}

// GBDK, z88dk and llvm-mos keep the bank above the address.
void SymbolReader::take_bank(std::int64_t& address, std::optional<std::uint32_t>& bank,
                             Paging& paging) const {
  const std::int64_t above = address >> 16;
  if (paging.page || above < 0 || above > kLastBank) return;
  const bool is_of_cartridge = is_game_boy() && above > 0 && is_in_switchable_bank(address & 0xFFFF);
  // Only SDCC's linker can be trusted to mean something by a bank of 0.
  const bool tells_zero = result_.format == "noice" || result_.format == "sdcc-map";
  if (!is_of_cartridge && (!has_machine() || (above == 0 && !tells_zero))) return;
  address &= 0xFFFF;
  paging.page = above;
  if (is_of_cartridge) bank = above;
}

void SymbolReader::add(Symbol symbol) {
  if (symbol.name.empty()) reject_line();
  if (symbol.name.size() > kLongestSymbolName) {
    fail(fmt::format("a name may have at most {}", counted(kLongestSymbolName, "character")));
  }
  // Scopes can make the names far longer than the file.
  name_bytes_ += symbol.name.size();
  if (result_.symbols.size() == kMostSymbols || name_bytes_ > kSymbolFileLimit) {
    refuse(fmt::format("a file may have at most {}, with {} MiB of names", counted(kMostSymbols, "symbol"),
                       kSymbolFileLimit / kMebibyte));
  }
  // Most tools print -1 in 32 bits.
  if (symbol.value >> 31 == 1) symbol.value -= std::int64_t{1} << 32;
  if (is_made_by_linker(symbol.name)) symbol.kind = SymbolKind::linker;
  if (symbol.kind != SymbolKind::constant) take_bank(symbol.value, symbol.bank, symbol.paging);
  if (symbol.line == 0) symbol.line = line_number_;
  result_.symbols.push_back(std::move(symbol));
}

void SymbolReader::add_banked(Symbol symbol, std::int64_t bank) {
  // Elsewhere the number is that of a RAM bank or of another machine's mapper; and a 32 KiB cartridge is all
  // bank 0.
  const bool may_be_game_boy = is_game_boy() || !options_.cpu;
  if (may_be_game_boy && bank > 0 && bank <= kLastBank && is_in_switchable_bank(symbol.value)) {
    symbol.bank = static_cast<std::uint32_t>(bank);
  }
  if (bank >= 0 && bank <= INT32_MAX) symbol.paging.page = bank;
  add(std::move(symbol));
}

void SymbolReader::add_span(std::int64_t address, std::int64_t size, std::uint32_t source_file,
                            std::int64_t line, Paging paging, bool is_instruction) {
  std::optional<std::uint32_t> bank;
  take_bank(address, bank, paging);
  if (address < 0 || address > 0xFFFF || size <= 0 || line <= 0 || line > INT32_MAX) return;
  if (result_.spans.size() == kMostSpans) {
    refuse(fmt::format("a file may have at most {}", counted(kMostSpans, "source line")));
  }
  result_.spans.push_back({static_cast<std::uint16_t>(address),
                           static_cast<std::uint32_t>(std::min(size, 0x10000 - address)), source_file,
                           static_cast<std::uint32_t>(line), bank, paging, is_instruction});
}

void SymbolReader::add_line_starts(std::vector<LineStart> starts, std::vector<std::int64_t> ends) {
  // Of the lines that begin at one address, all but the last made no code; and the later span wins.
  std::sort(starts.begin(), starts.end(), [](const LineStart& a, const LineStart& b) {
    return std::tie(a.address, a.line) < std::tie(b.address, b.line);
  });
  for (const LineStart& start : starts) ends.push_back(start.address);
  std::sort(ends.begin(), ends.end());
  for (const LineStart& start : starts) {
    if (start.address < 0) continue;
    const auto end = std::upper_bound(ends.begin(), ends.end(), start.address);
    const bool has_end = end != ends.end() && *end - start.address <= kLongestLine;
    add_span(start.address, has_end ? *end - start.address : 1, start.file, start.line);
  }
}

std::uint32_t SymbolReader::source_file(std::string_view name, std::uint64_t size) {
  if (const auto known = source_files_.find(name); known != source_files_.end()) return known->second;
  if (source_files_.size() == kMostSymbols) {
    refuse(fmt::format("a file may name at most {}", counted(kMostSymbols, "source file")));
  }
  result_.source_files.push_back({std::string(name), size});
  return source_files_.emplace(name, source_files_.size()).first->second;
}

std::int64_t SymbolReader::need(std::optional<std::int64_t> value) const {
  if (!value) reject_line();
  return *value;
}

void SymbolReader::reject_line() const {
  fail(fmt::format("{} is not a line of a symbol file in the '{}' format", in_quotes(line_), result_.format));
}

void SymbolReader::fail(const std::string& cause) const {
  if (line_number_ == 0) refuse(cause);
  throw InputError(result_.file, line_number_, cause);
}

void SymbolReader::refuse(const std::string& cause) const { throw InputError(result_.file, cause); }

}  // namespace listcheck::detail
