// Finding the label of an address. No name is better than a wrong one.
#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "machine/symbols/symbol_table.hpp"
#include "machine/symbols/words.hpp"
#include "support/text.hpp"

namespace listcheck::detail {

enum class SymbolRank : std::uint8_t {
  label,
  likely_label,
  equate,    // a constant that the descriptor uses as an address
  local,     // this and the rest name only an operand of just their value
  doubtful,  // it looks like a constant, but may be a label, so the label before it ends here
  constant,
  useless,
};

// What is known of a symbol beyond its own record.
struct SymbolClues {
  bool is_address = false, is_number = false;
  bool is_base = false;                 // a field uses it as an address
  std::size_t first_use = 0;            // into the layout's uses
  bool case_tells = false;              // some name has lower case
  bool labels_have_lower_case = false;  // those of the routines do
};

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

SymbolRank rank_of(const Symbol& symbol, const SymbolClues& clues) {
  if (symbol.kind == SymbolKind::label) return symbol.local ? SymbolRank::local : SymbolRank::label;
  const bool is_constant = symbol.kind == SymbolKind::constant;
  if (clues.is_address)
    return is_constant ? SymbolRank::equate : symbol.local ? SymbolRank::local : SymbolRank::likely_label;
  if (clues.is_number) return SymbolRank::useless;
  const bool is_upper_case = !has_lower_case(symbol.name);
  if (!is_constant && symbol.local) return SymbolRank::local;
  if (is_upper_case && clues.case_tells && symbol.value < kPage) return SymbolRank::useless;
  if (!is_constant)
    return is_upper_case && clues.labels_have_lower_case ? SymbolRank::doubtful : SymbolRank::likely_label;
  const bool is_offset = is_upper_case || symbol.name.find('.') != std::string::npos;
  return is_offset && symbol.value < kLeastAddressConstant ? SymbolRank::useless : SymbolRank::constant;
}

bool is_in_memory(const Symbol& symbol) {
  return symbol.value >= 0 && symbol.value < std::int64_t{kAddresses};
}

// Of equals, that which the descriptor names first. Then the shorter name is the outer one: `pool` and not
// `pool.first`. `pool_end` is of what precedes.
auto merit_of(const Symbol& symbol, SymbolRank rank, const SymbolClues& clues) {
  const bool marks_end =
      symbol.name.ends_with("_end") || symbol.name.ends_with("End") || symbol.name.ends_with("_END");
  return std::tuple(!clues.is_base, rank, clues.first_use, marks_end, symbol.name.size());
}

// Whether a label that names the byte before `cell` names it too. `anchor` is the last byte that is surely
// the label's.
bool reaches(const Symbol& label, SymbolRank rank, std::uint32_t offset, Physical cell, Physical anchor,
             const MemoryLayout& layout) {
  const MemoryLayout::Byte byte = layout.bytes.get(cell);
  if (offset < label.size) return true;
  if (label.limit != 0 && offset >= label.limit) return false;
  if (byte.is_described && anchor + 1 == cell) return true;
  if (byte.begins_area || (label.value + offset == kPage && rank != SymbolRank::label)) return false;
  if (label.limit != 0 || byte.is_loaded) return cell - anchor < kLoadedReach;
  return rank != SymbolRank::equate && cell - anchor < kUnloadedReach;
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

// Chooses the best symbol at each cell, and then lets each label name what follows it.
class SymbolTable::Labeller {
 public:
  Labeller(SymbolTable& table, const MemoryLayout& layout)
      : table_(table),
        layout_(layout),
        clues_(symbols_.size(), {.first_use = layout.uses.size(), .case_tells = case_tells_}) {}

  void run() {
    take_clues_from_names();
    take_clues_from_cells();
    table_.symbol_by_cell_ = table_.label_by_cell_ = CellMap(kNoSymbol);
    for (std::uint32_t index = 0; index < symbols_.size(); ++index) {
      if (is_placed(index)) offer(index);
    }
    for (const Physical home : ranked_) {
      const std::uint32_t index = table_.symbol_by_cell_.get(home);
      if (ranks_.get(home) <= SymbolRank::equate) extend(index, home);
      if (is_unlikely_operand(symbols_[index], home)) table_.symbol_by_cell_[home] = kNoSymbol;
    }
  }

 private:
  bool is_placed(std::uint32_t index) const {
    return symbols_[index].kind != SymbolKind::linker && table_.cells_[index];
  }

  void take_clues_from_names() {
    for (std::size_t use = layout_.uses.size(); use-- > 0;) {
      for (const std::uint32_t index : table_.matches(layout_.uses[use].first)) clues_[index].first_use = use;
    }
    for (const std::string& name : layout_.numbers) {
      for (const std::uint32_t index : table_.matches(name)) clues_[index].is_number = true;
    }
    for (const std::string& name : layout_.bases) {
      for (const std::uint32_t index : table_.matches(name))
        clues_[index].is_base = clues_[index].is_address = true;
    }
  }

  void take_clues_from_cells() {
    const std::set<Physical> routines(layout_.routines.begin(), layout_.routines.end());
    const std::set<Physical> places(layout_.places.begin(), layout_.places.end());
    // One file may know for a constant what another lists like a label.
    std::set<std::pair<std::int64_t, std::string_view>> constants;
    bool labels_have_lower_case = false;
    for (std::uint32_t index = 0; index < symbols_.size(); ++index) {
      const Symbol& symbol = symbols_[index];
      if (symbol.kind == SymbolKind::constant && table_.origins_.size() > 1)
        constants.emplace(symbol.value, last_part(symbol.name));
      if (is_placed(index) && routines.contains(*table_.cells_[index]) && has_lower_case(symbol.name))
        labels_have_lower_case = true;
    }
    for (std::uint32_t index = 0; index < symbols_.size(); ++index) {
      if (!is_placed(index)) continue;
      const Symbol& symbol = symbols_[index];
      const Physical cell = *table_.cells_[index];
      SymbolClues& clues = clues_[index];
      clues.labels_have_lower_case = labels_have_lower_case;
      clues.is_address |= routines.contains(cell) || places.contains(cell);
      if (symbol.kind != SymbolKind::unknown) continue;
      clues.is_number |=
          constants.contains({symbol.value, last_part(symbol.name)}) ||
          (symbol.value < kPage && !layout_.has_zero_page && !layout_.bytes.get(cell).is_loaded);
    }
  }

  // It becomes its cell's symbol, unless that has a better one.
  void offer(std::uint32_t index) {
    const Physical cell = *table_.cells_[index];
    const SymbolRank rank = rank_of(symbols_[index], clues_[index]);
    if (rank == SymbolRank::useless) return;
    std::uint32_t& best = table_.symbol_by_cell_[cell];
    if (best == kNoSymbol) ranked_.push_back(cell);
    if (best == kNoSymbol || merit_of(symbols_[index], rank, clues_[index]) <
                                 merit_of(symbols_[best], ranks_[cell], clues_[best])) {
      best = index;
      ranks_[cell] = rank;
    }
  }

  // Only a constant that is likely to be an address is left for operands.
  bool is_unlikely_operand(const Symbol& symbol, Physical home) const {
    return ranks_.get(home) >= SymbolRank::doubtful && case_tells_ && symbol.value < kLeastHardwareAddress &&
           !layout_.bytes.get(home).is_loaded && !has_lower_case(symbol.name);
  }

  void extend(std::uint32_t label, Physical home) {
    const Symbol& symbol = symbols_[label];
    const SymbolRank rank = ranks_.get(home);
    table_.label_by_cell_[home] = label;
    const auto edge = edges_.upper_bound(home);
    Physical anchor = home;
    for (std::uint32_t offset = 1; symbol.value + offset < std::int64_t{kAddresses}; ++offset) {
      const Physical cell = home + offset;
      const SymbolRank here = ranks_.get(cell);
      const bool is_described = layout_.bytes.get(cell).is_described;
      const bool is_cut = (edge != edges_.end() && *edge == cell) ||
                          (here == SymbolRank::doubtful && !is_described && offset >= symbol.size);
      if (here <= SymbolRank::equate || is_cut || !reaches(symbol, rank, offset, cell, anchor, layout_))
        break;
      if (is_described || here == SymbolRank::local) anchor = cell;
      table_.label_by_cell_[cell] = label;
    }
  }

  SymbolTable& table_;
  const MemoryLayout& layout_;
  const std::vector<Symbol>& symbols_ = table_.symbols_;
  const bool case_tells_ = table_.uses_lower_case();
  const std::set<Physical> edges_ = table_.section_edges();
  std::vector<SymbolClues> clues_;                  // beside the symbols
  CellMap<SymbolRank> ranks_{SymbolRank::useless};  // of each cell's symbol
  std::vector<Physical> ranked_;                    // the cells that have one
};

void SymbolTable::fit(const MemoryLayout& layout) {
  index_lines(layout);
  place_symbols(layout);
  Labeller(*this, layout).run();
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
