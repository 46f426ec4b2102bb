// Finding the label of an address. No name is better than a wrong one.
#include <algorithm>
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

// Of equals, the shorter name is the outer one: `pool` and not `pool.first`. `pool_end` is of what precedes.
auto merit_of(const Symbol& symbol, Rank rank, bool is_base) {
  const bool marks_end =
      symbol.name.ends_with("_end") || symbol.name.ends_with("End") || symbol.name.ends_with("_END");
  return std::tuple(!is_base, rank, marks_end, symbol.name.size());
}

// Whether a label that names the byte before `address` names it too. `anchor` is the last byte that is surely
// the label's.
bool reaches(const Symbol& label, Rank rank, std::uint32_t address, std::uint32_t anchor,
             const MemoryLayout& layout) {
  const auto offset = static_cast<std::uint32_t>(address - label.value);
  const MemoryLayout::Byte byte = layout.bytes[address];
  if (offset < label.size) return true;
  if (label.limit != 0 && offset >= label.limit) return false;
  if (byte.is_described && anchor + 1 == address) return true;
  if (byte.area != layout.bytes[address - 1].area || (address == kPage && rank != Rank::label)) return false;
  if (label.limit != 0 || byte.is_loaded) return address - anchor < kLoadedReach;
  return rank != Rank::equate && address - anchor < kUnloadedReach;
}

}  // namespace

bool SymbolTable::uses_lower_case() const {
  return std::any_of(symbols_.begin(), symbols_.end(),
                     [](const Symbol& each) { return has_lower_case(each.name); });
}

// Where the linker's own symbols say that a section begins or ends.
std::vector<bool> SymbolTable::section_edges() const {
  std::vector<bool> is_edge(kAddresses);
  for (const Symbol& symbol : symbols_) {
    if (symbol.kind != SymbolKind::linker || !is_in_memory(symbol) || !is_mapped(symbol)) continue;
    const std::string& name = symbol.name;
    const Lookup size = name.starts_with("s__")    ? find("l" + name.substr(1))
                        : name.ends_with("_RUN__") ? find(name.substr(0, name.size() - 5) + "SIZE__")
                                                   : Lookup{};
    if (size && size.value > 0 && size.value < std::int64_t{kAddresses} - symbol.value)
      is_edge[symbol.value + size.value] = true;
    if (size.value > 0 || name.ends_with("_tail") || name.ends_with("_end") || name.starts_with("__H"))
      is_edge[symbol.value] = true;
  }
  return is_edge;
}

void SymbolTable::fit(const MemoryLayout& layout) {
  std::vector<Clues> clues(symbols_.size());
  std::vector<bool> is_base(symbols_.size());
  for (const std::string& name : layout.numbers) {
    for (const std::uint32_t index : matches(name)) clues[index].is_number = true;
  }
  for (const std::string& name : layout.bases) {
    for (const std::uint32_t index : matches(name)) is_base[index] = clues[index].is_address = true;
  }
  const std::set<std::int64_t> routines(layout.routines.begin(), layout.routines.end());
  const std::set<std::int64_t> places(layout.places.begin(), layout.places.end());
  // One file may know for a constant what another lists like a label.
  std::set<std::pair<std::int64_t, std::string_view>> constants;
  bool labels_have_lower_case = false;
  for (const Symbol& symbol : symbols_) {
    if (symbol.kind == SymbolKind::constant && origins_.size() > 1)
      constants.emplace(symbol.value, last_part(symbol.name));
    if (symbol.kind != SymbolKind::linker && routines.contains(symbol.value) && has_lower_case(symbol.name))
      labels_have_lower_case = true;
  }

  const bool case_tells = uses_lower_case();
  std::vector<Rank> ranks(kAddresses, Rank::useless);
  symbol_by_address_.assign(kAddresses, kNoSymbol);
  for (std::uint32_t index = 0; index < symbols_.size(); ++index) {
    const Symbol& symbol = symbols_[index];
    if (symbol.kind == SymbolKind::linker || !is_in_memory(symbol) || !is_mapped(symbol)) continue;
    const auto address = static_cast<std::size_t>(symbol.value);
    Clues& clue = clues[index];
    clue.case_tells = case_tells;
    clue.labels_have_lower_case = labels_have_lower_case;
    clue.is_address |= routines.contains(symbol.value) || places.contains(symbol.value);
    if (symbol.kind == SymbolKind::unknown) {
      clue.is_number |= constants.contains({symbol.value, last_part(symbol.name)}) ||
                        (address < kPage && !layout.has_zero_page && !layout.bytes[address].is_loaded);
    }
    const Rank rank = rank_of(symbol, clue);
    std::uint32_t& best = symbol_by_address_[address];
    if (rank == Rank::useless) continue;
    if (best == kNoSymbol ||
        merit_of(symbol, rank, is_base[index]) < merit_of(symbols_[best], ranks[address], is_base[best])) {
      best = index;
      ranks[address] = rank;
    }
  }

  const std::vector<bool> is_edge = section_edges();
  label_by_address_.assign(kAddresses, kNoSymbol);
  std::uint32_t label = kNoSymbol, anchor = 0;
  for (std::uint32_t address = 0; address < kAddresses; ++address) {
    if (ranks[address] <= Rank::equate) {
      label = symbol_by_address_[address];
      anchor = address;
    } else if (label != kNoSymbol) {
      const Symbol& symbol = symbols_[label];
      const bool is_described = layout.bytes[address].is_described;
      const bool is_cut = is_edge[address] || (ranks[address] == Rank::doubtful && !is_described &&
                                               address - symbol.value >= symbol.size);
      if (is_cut || !reaches(symbol, ranks[symbol.value], address, anchor, layout)) label = kNoSymbol;
      if (is_described || ranks[address] == Rank::local) anchor = address;
    }
    label_by_address_[address] = label;
    // Only a constant that is likely to be an address is left for operands.
    if (ranks[address] >= Rank::doubtful && ranks[address] != Rank::useless && case_tells &&
        address < kLeastHardwareAddress && !layout.bytes[address].is_loaded &&
        !has_lower_case(symbols_[symbol_by_address_[address]].name)) {
      symbol_by_address_[address] = kNoSymbol;
    }
  }
}

std::optional<LabelOffset> SymbolTable::label_at(std::uint16_t address) const {
  if (label_by_address_.empty() || label_by_address_[address] == kNoSymbol) return std::nullopt;
  const Symbol& symbol = symbols_[label_by_address_[address]];
  return LabelOffset{&symbol, static_cast<std::uint16_t>(address - symbol.value)};
}

const Symbol* SymbolTable::symbol_at(std::uint16_t address) const {
  if (symbol_by_address_.empty() || symbol_by_address_[address] == kNoSymbol) return nullptr;
  return &symbols_[symbol_by_address_[address]];
}

std::string SymbolTable::name_of(std::uint16_t address) const {
  const std::optional<LabelOffset> label = label_at(address);
  if (!label) return {};
  return printable(label->symbol->name) + (label->offset == 0 ? "" : "+" + std::to_string(label->offset));
}

std::string SymbolTable::operand_name(std::uint16_t address) const {
  const Symbol* symbol = symbol_at(address);
  return label_at(address) || symbol == nullptr ? name_of(address) : printable(symbol->name);
}

}  // namespace listcheck::detail
