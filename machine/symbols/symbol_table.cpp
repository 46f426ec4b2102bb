// Finding symbols by name. addresses.cpp and lines.cpp go the other way.
#include "machine/symbols/symbol_table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>

#include "machine/symbols/words.hpp"
#include "support/nearest.hpp"
#include "support/text.hpp"

namespace listcheck::detail {
namespace {

constexpr std::size_t kPlacesShown = 4;
// Bounds the time that a suggestion takes.
constexpr std::size_t kMostNamesToCompare = 100'000;

std::size_t hash_of(std::string_view name, std::size_t length) {
  return std::hash<std::string>{}(lower_case(last_part(name).substr(0, length)));
}

enum class Match : std::uint8_t { full, folded, inner, none };

Match match_of(const Symbol& symbol, std::string_view name) {
  const std::string_view own = symbol.name;
  if (own == name) return Match::full;
  if (symbol.cut_short && name.starts_with(own)) return Match::folded;
  if (own.size() < name.size()) return Match::none;
  const std::size_t start = own.size() - name.size();
  const auto is_same = [&](char mine, char wanted) {
    if (!symbol.upper_cased) return mine == wanted;
    return mine == (wanted == '@' ? '.' : wanted >= 'a' && wanted <= 'z' ? wanted - 'a' + 'A' : wanted);
  };
  if (!std::equal(own.begin() + start, own.end(), name.begin(), is_same)) return Match::none;
  if (start == 0) return Match::folded;
  return own[start - 1] == '.' || name[0] == '.' || name[0] == '@' ? Match::inner : Match::none;
}

std::string number_text(std::int64_t value) {
  return value < 0 ? std::to_string(value) : fmt::format("${:04X}", value);
}

// Why a label that the source has may be absent.
std::string_view omissions_of(std::string_view format) {
  if (format == "vice")
    return "ld65 lists only exports without `ca65 -g`, and 64tass's --vice-labels no `=` constants";
  if (format == "noice" || format == "sdcc-map") return "SDCC lists a static only with --debug";
  if (format == "gnu-map" || format == "ld65-map") return "a linker's map lists only global labels";
  if (format == "rgbds" || format == "rgbds-map")
    return "RGBDS lists a constant only in the .sym, and only if it is exported";
  return {};
}

}  // namespace

SymbolTable::SymbolTable(std::vector<SymbolFile> files, std::optional<std::uint32_t> bank) : bank_(bank) {
  for (SymbolFile& file : files) {
    const auto renumber = [this](Paging& paging) {
      paging.output += paging.output != 0 ? outputs_.size() : 0;
    };
    for (Symbol& symbol : file.symbols) {
      renumber(symbol.paging);
      if (symbol.cut_short) hashed_length_ = std::min(hashed_length_, last_part(symbol.name).size());
    }
    for (SourceSpan& span : file.spans) renumber(span.paging);
    outputs_.insert(outputs_.end(), file.outputs.begin(), file.outputs.end());
    take_lines(file);
    if (symbols_.empty()) {
      symbols_ = std::move(file.symbols);
    } else {
      std::move(file.symbols.begin(), file.symbols.end(), std::back_inserter(symbols_));
    }
    origins_.push_back({file.file, file.format, symbols_.size()});
  }
  index_names();
  if (!symbols_.empty()) fit({});
}

void SymbolTable::index_names() {
  first_in_bucket_.assign(symbols_.size(), kNoSymbol);
  next_in_bucket_.resize(symbols_.size());
  for (auto index = static_cast<std::uint32_t>(symbols_.size()); index-- > 0;) {
    std::uint32_t& first = first_in_bucket_[hash_of(symbols_[index].name, hashed_length_) % symbols_.size()];
    next_in_bucket_[index] = first;
    first = index;
  }
}

void SymbolTable::assign_banks(const std::function<std::optional<std::uint32_t>(const Symbol&)>& bank_of) {
  has_banks_ = true;
  for (Symbol& symbol : symbols_) symbol.bank = bank_of(symbol);
}

bool SymbolTable::is_mapped(const Symbol& symbol) const {
  return !bank_ || !symbol.bank || symbol.bank == bank_;
}

// The symbols that match best, in the order of their files; those of other banks only if there are no others.
std::vector<std::uint32_t> SymbolTable::matches(std::string_view written) const {
  const std::string name = with_dots(written);
  std::vector<std::uint32_t> found;
  if (symbols_.empty() || name.empty()) return found;
  Match best = Match::inner;
  for (auto at = first_in_bucket_[hash_of(name, hashed_length_) % symbols_.size()]; at != kNoSymbol;
       at = next_in_bucket_[at]) {
    const Match match = match_of(symbols_[at], name);
    if (match < best) found.clear();
    best = std::min(best, match);
    if (match == best) found.push_back(at);
  }
  const auto is_away = [&](std::uint32_t at) { return !is_mapped(symbols_[at]); };
  if (!std::all_of(found.begin(), found.end(), is_away)) std::erase_if(found, is_away);
  return found;
}

bool SymbolTable::agree(const Symbol& left, const Symbol& right) const {
  return left.value == right.value && (!has_banks_ || !left.bank || !right.bank || left.bank == right.bank);
}

Lookup SymbolTable::find(std::string_view name) const {
  const std::vector<std::uint32_t> found = matches(name);
  if (found.empty()) return {Lookup::Status::missing};
  const auto banked = std::find_if(found.begin(), found.end(),
                                   [&](std::uint32_t at) { return symbols_[at].paging != Paging{}; });
  const Symbol& first = symbols_[banked != found.end() ? *banked : found.front()];
  if (!is_mapped(first)) return {Lookup::Status::other_bank};
  const auto differs = [&](std::uint32_t at) { return !agree(symbols_[at], first); };
  if (std::any_of(found.begin(), found.end(), differs)) return {Lookup::Status::ambiguous};
  return {Lookup::Status::found, first.value, &first};
}

bool SymbolTable::defines(std::string_view name) const {
  const std::vector<std::uint32_t> found = matches(name);
  return !found.empty() && symbols_[found.front()].name == name;
}

std::string SymbolTable::place_of(std::uint32_t index) const {
  const auto origin =
      std::find_if(origins_.begin(), origins_.end(), [&](const Origin& o) { return index < o.end; });
  const std::uint32_t line = symbols_[index].line;
  return printable(origin->file) + (line == 0 ? "" : ":" + std::to_string(line));
}

std::string SymbolTable::explain(std::string_view name) const {
  switch (find(name).status) {
    case Lookup::Status::found: return {};
    case Lookup::Status::missing: return explain_missing(name);
    case Lookup::Status::ambiguous: return explain_ambiguous(name);
    case Lookup::Status::other_bank: break;
  }
  const std::uint32_t index = matches(name).front();
  return fmt::format(
      "the label {0} is in bank {1} ({2}), but bank {3} is mapped in; write bank = {1} under [memory]",
      in_quotes(name), *symbols_[index].bank, place_of(index), *bank_);
}

std::string SymbolTable::explain_ambiguous(std::string_view name) const {
  std::vector<std::string> places;
  std::vector<const Symbol*> values;
  std::string advice = "give the one you mean another name under [constants]";
  for (const std::uint32_t at : matches(name)) {
    const Symbol& symbol = symbols_[at];
    if (std::any_of(values.begin(), values.end(), [&](const Symbol* other) { return agree(*other, symbol); }))
      continue;
    if (values.size() == kPlacesShown) {
      places.emplace_back("and more");
      break;
    }
    const bool is_longer = symbol.name.size() > with_dots(name).size();
    if (is_longer) advice = "write its full name";
    if (symbol.cut_short)
      advice = fmt::format("the map cuts names at {} characters, so use the .noi", symbol.name.size());
    values.push_back(&symbol);
    places.push_back(fmt::format(
        "{}{}{} at {}", is_longer ? in_quotes(symbol.name) + " = " : "", number_text(symbol.value),
        has_banks_ && symbol.bank ? fmt::format(" in bank {}", *symbol.bank) : "", place_of(at)));
  }
  return fmt::format("the label {} is defined more than once: {}; {}", in_quotes(name), join(places, ", "),
                     advice);
}

std::string SymbolTable::explain_missing(std::string_view name) const {
  const std::string message = "there is no label " + in_quotes(name);
  if (origins_.empty()) return message + ", and no symbol file is given";
  if (const std::string in_c = "_" + std::string(name); find(in_c))
    return message + "; did you mean " + in_quotes(in_c) + "?";
  std::vector<std::string> names;
  for (const Symbol& symbol : symbols_) {
    if (names.size() >= kMostNamesToCompare) break;
    if (symbol.local || symbol.kind == SymbolKind::linker) continue;
    names.push_back(symbol.name);
    const std::string_view inner = last_part(symbol.name);
    if (inner.size() != symbol.name.size()) names.emplace_back(inner);
  }
  if (const std::string hint = did_you_mean(name, names); !hint.empty()) return message + hint;
  const std::string_view omissions = omissions_of(origins_.front().format);
  return omissions.empty() ? message : fmt::format("{} ({}); [constants] can define it", message, omissions);
}

}  // namespace listcheck::detail
