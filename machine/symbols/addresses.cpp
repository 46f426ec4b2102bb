// Finding the label of an address. No name is better than a wrong one.
#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "machine/symbols/symbol_table.hpp"
#include "machine/symbols/words.hpp"
#include "support/text.hpp"

namespace listcheck::detail {
namespace {

constexpr std::uint32_t kPage = 0x100;
// How far a label of unknown size names what follows: in an image, where it may be a long routine, and
// elsewhere, where it is most often a small variable.
constexpr std::uint32_t kLoadedReach = 1024;
constexpr std::uint32_t kUnloadedReach = 16;
// From here up, a constant in capitals is a register of the hardware more often than a size.
constexpr std::int64_t kLeastHardwareAddress = 0x2000;
// Below this, a constant is an offset or a count far more often than an address.
constexpr std::int64_t kLeastAddressConstant = 16;

enum class Rank : std::uint8_t {
  label,
  likely_label,
  equate,    // a constant that the descriptor uses as an address
  local,     // this and the rest name only an operand of just their value
  doubtful,  // it looks like a constant, but may be a label, so the label before it ends here
  constant,
  useless,
};

// What is known of a symbol beyond its own record.
struct Clues {
  bool is_address = false, is_number = false;
  bool case_tells = false;              // some name has lower case
  bool labels_have_lower_case = false;  // those of the routines do
};

Rank rank_of(const Symbol& symbol, Clues clues) {
  if (symbol.kind == SymbolKind::label) return symbol.local ? Rank::local : Rank::label;
  const bool is_constant = symbol.kind == SymbolKind::constant;
  if (clues.is_address) return is_constant ? Rank::equate : symbol.local ? Rank::local : Rank::likely_label;
  if (clues.is_number) return Rank::useless;
  const bool is_shouted = !has_lower_case(symbol.name);
  if (!is_constant && symbol.local) return Rank::local;
  if (is_shouted && clues.case_tells && symbol.value < kPage) return Rank::useless;
  if (!is_constant) return is_shouted && clues.labels_have_lower_case ? Rank::doubtful : Rank::likely_label;
  const bool is_offset = is_shouted || symbol.name.find('.') != std::string::npos;
  return is_offset && symbol.value < kLeastAddressConstant ? Rank::useless : Rank::constant;
}

bool is_in_memory(const Symbol& symbol) {
  return symbol.value >= 0 && symbol.value < std::int64_t{kAddresses};
}

// Of equals, that which the descriptor names first. Then the shorter name is the outer one: `pool` and not
// `pool.first`. `pool_end` is of what precedes.
auto merit_of(const Symbol& symbol, Rank rank, bool is_base, std::size_t first_use) {
  const bool marks_end =
      symbol.name.ends_with("_end") || symbol.name.ends_with("End") || symbol.name.ends_with("_END");
  return std::tuple(!is_base, rank, first_use, marks_end, symbol.name.size());
}

// Whether a label that names the byte before `cell` names it too. `anchor` is the last byte that is surely
// the label's.
bool reaches(const Symbol& label, Rank rank, std::uint32_t offset, Physical cell, Physical anchor,
             const MemoryLayout& layout) {
  const MemoryLayout::Byte byte = layout.bytes.get(cell);
  if (offset < label.size) return true;
  if (label.limit != 0 && offset >= label.limit) return false;
  if (byte.is_described && anchor + 1 == cell) return true;
  if (byte.begins_area || (label.value + offset == kPage && rank != Rank::label)) return false;
  if (label.limit != 0 || byte.is_loaded) return cell - anchor < kLoadedReach;
  return rank != Rank::equate && cell - anchor < kUnloadedReach;
}

}  // namespace

bool SymbolTable::uses_lower_case() const {
  return std::any_of(symbols_.begin(), symbols_.end(),
                     [](const Symbol& each) { return has_lower_case(each.name); });
}

// Where the linker's own symbols say that a section begins or ends.
std::set<Physical> SymbolTable::section_edges() const {
  std::set<Physical> edges;
  for (std::size_t index = 0; index < symbols_.size(); ++index) {
    const Symbol& symbol = symbols_[index];
    if (symbol.kind != SymbolKind::linker || !cells_[index]) continue;
    const std::string& name = symbol.name;
    const Lookup size = name.starts_with("s__")    ? find("l" + name.substr(1))
                        : name.ends_with("_RUN__") ? find(name.substr(0, name.size() - 5) + "SIZE__")
                                                   : Lookup{};
    if (size && size.value > 0 && size.value < std::int64_t{kAddresses} - symbol.value)
      edges.insert(*cells_[index] + size.value);
    if (size.value > 0 || name.ends_with("_tail") || name.ends_with("_end") || name.starts_with("__H"))
      edges.insert(*cells_[index]);
  }
  return edges;
}

void SymbolTable::place_symbols(const MemoryLayout& layout) {
  cells_.assign(symbols_.size(), std::nullopt);
  // One file may know the bank of a label that another lists without.
  std::map<std::pair<std::int64_t, std::string_view>, Paging> paged;
  for (const Symbol& symbol : symbols_) {
    if (origins_.size() > 1 && symbol.paging != Paging{})
      paged.try_emplace({symbol.value, last_part(symbol.name)}, symbol.paging);
  }
  for (std::size_t index = 0; index < symbols_.size(); ++index) {
    const Symbol& symbol = symbols_[index];
    if (!is_in_memory(symbol) || !is_mapped(symbol)) continue;
    const auto twin =
        symbol.paging == Paging{} ? paged.find({symbol.value, last_part(symbol.name)}) : paged.end();
    cells_[index] = layout.place(symbol.value, twin != paged.end() ? twin->second : symbol.paging);
  }
  for (const auto& [name, location] : layout.uses) {
    for (const std::uint32_t index : matches(name)) {
      const Symbol& symbol = symbols_[index];
      if (symbol.value == location.address() && is_mapped(symbol) && !(has_banks_ && symbol.bank))
        cells_[index] = location;
    }
  }
}

void SymbolTable::fit(const MemoryLayout& layout) {
  index_lines(layout);
  place_symbols(layout);
  std::vector<Clues> clues(symbols_.size());
  std::vector<bool> is_base(symbols_.size());
  std::vector<std::size_t> first_use(symbols_.size(), layout.uses.size());
  for (std::size_t use = layout.uses.size(); use-- > 0;) {
    for (const std::uint32_t index : matches(layout.uses[use].first)) first_use[index] = use;
  }
  for (const std::string& name : layout.numbers) {
    for (const std::uint32_t index : matches(name)) clues[index].is_number = true;
  }
  for (const std::string& name : layout.bases) {
    for (const std::uint32_t index : matches(name)) is_base[index] = clues[index].is_address = true;
  }
  const std::set<Physical> routines(layout.routines.begin(), layout.routines.end());
  const std::set<Physical> places(layout.places.begin(), layout.places.end());
  // One file may know for a constant what another lists like a label.
  std::set<std::pair<std::int64_t, std::string_view>> constants;
  bool labels_have_lower_case = false;
  for (std::uint32_t index = 0; index < symbols_.size(); ++index) {
    const Symbol& symbol = symbols_[index];
    if (symbol.kind == SymbolKind::constant && origins_.size() > 1)
      constants.emplace(symbol.value, last_part(symbol.name));
    if (symbol.kind != SymbolKind::linker && cells_[index] && routines.contains(*cells_[index]) &&
        has_lower_case(symbol.name))
      labels_have_lower_case = true;
  }

  const bool case_tells = uses_lower_case();
  CellMap<Rank> ranks(Rank::useless);
  std::vector<Physical> ranked;
  symbol_by_cell_ = label_by_cell_ = CellMap(kNoSymbol);
  for (std::uint32_t index = 0; index < symbols_.size(); ++index) {
    const Symbol& symbol = symbols_[index];
    if (symbol.kind == SymbolKind::linker || !cells_[index]) continue;
    const Physical cell = *cells_[index];
    Clues& clue = clues[index];
    clue.case_tells = case_tells;
    clue.labels_have_lower_case = labels_have_lower_case;
    clue.is_address |= routines.contains(cell) || places.contains(cell);
    if (symbol.kind == SymbolKind::unknown) {
      clue.is_number |= constants.contains({symbol.value, last_part(symbol.name)}) ||
                        (symbol.value < kPage && !layout.has_zero_page && !layout.bytes.get(cell).is_loaded);
    }
    const Rank rank = rank_of(symbol, clue);
    if (rank == Rank::useless) continue;
    std::uint32_t& best = symbol_by_cell_[cell];
    if (best == kNoSymbol) ranked.push_back(cell);
    if (best == kNoSymbol || merit_of(symbol, rank, is_base[index], first_use[index]) <
                                 merit_of(symbols_[best], ranks[cell], is_base[best], first_use[best])) {
      best = index;
      ranks[cell] = rank;
    }
  }

  const std::set<Physical> edges = section_edges();
  for (const Physical home : ranked) {
    const std::uint32_t label = symbol_by_cell_.get(home);
    const Symbol& symbol = symbols_[label];
    const Rank rank = ranks.get(home);
    // Only a constant that is likely to be an address is left for operands.
    if (rank >= Rank::doubtful && case_tells && symbol.value < kLeastHardwareAddress &&
        !layout.bytes.get(home).is_loaded && !has_lower_case(symbol.name)) {
      symbol_by_cell_[home] = kNoSymbol;
    }
    if (rank > Rank::equate) continue;
    label_by_cell_[home] = label;
    const auto edge = edges.upper_bound(home);
    Physical anchor = home;
    for (std::uint32_t offset = 1; symbol.value + offset < std::int64_t{kAddresses}; ++offset) {
      const Physical cell = home + offset;
      const Rank here = ranks.get(cell);
      const bool is_described = layout.bytes.get(cell).is_described;
      const bool is_cut = (edge != edges.end() && *edge == cell) ||
                          (here == Rank::doubtful && !is_described && offset >= symbol.size);
      if (here <= Rank::equate || is_cut || !reaches(symbol, rank, offset, cell, anchor, layout)) break;
      if (is_described || here == Rank::local) anchor = cell;
      label_by_cell_[cell] = label;
    }
  }
}

std::optional<LabelOffset> SymbolTable::label_at(Physical cell) const {
  const std::uint32_t label = label_by_cell_.get(cell);
  if (label == kNoSymbol) return std::nullopt;
  return LabelOffset{&symbols_[label], static_cast<std::uint16_t>(cell - *cells_[label])};
}

const Symbol* SymbolTable::symbol_at(Physical cell) const {
  return symbol_by_cell_.get(cell) == kNoSymbol ? nullptr : &symbols_[symbol_by_cell_.get(cell)];
}

std::string SymbolTable::name_of(Physical cell) const {
  const std::optional<LabelOffset> label = label_at(cell);
  if (!label) return {};
  return printable(label->symbol->name) + (label->offset == 0 ? "" : "+" + std::to_string(label->offset));
}

std::string SymbolTable::operand_name(Physical cell) const {
  const Symbol* symbol = symbol_at(cell);
  return label_at(cell) || symbol == nullptr ? name_of(cell) : printable(symbol->name);
}

}  // namespace listcheck::detail
