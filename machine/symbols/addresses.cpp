// Finding the label and the source line of an address.
#include <algorithm>
#include <iterator>
#include <numeric>
#include <tuple>

#include "machine/symbols/symbol_table.hpp"
#include "machine/symbols/words.hpp"
#include "support/text.hpp"

namespace listcheck::detail {
namespace {

constexpr std::uint32_t kPage = 0x100;
// How far a label of unknown size still names what follows it.
constexpr std::uint32_t kReach = 4096;
// Below this, a constant is an offset or a count far more often than an address.
constexpr std::int64_t kLeastAddressConstant = 16;

enum class Rank : std::uint8_t { label, likely_label, local, constant, useless };

// In a program that uses both cases, a small value with a name in capitals is taken for a constant.
Rank rank_of(const Symbol& symbol, bool case_tells) {
  if (symbol.kind == SymbolKind::linker || symbol.value < 0 || symbol.value > 0xFFFF) return Rank::useless;
  const bool is_shouted = !has_lower_case(symbol.name);
  if (symbol.kind == SymbolKind::constant ||
      (symbol.kind == SymbolKind::unknown && case_tells && is_shouted && symbol.value < kPage)) {
    const bool is_offset = is_shouted || symbol.name.find('.') != std::string::npos;
    return is_offset && symbol.value < kLeastAddressConstant ? Rank::useless : Rank::constant;
  }
  if (symbol.local) return Rank::local;
  return symbol.kind == SymbolKind::label ? Rank::label : Rank::likely_label;
}

// Whether a label names a later address, given that it may reach so far.
bool reaches(const Symbol& label, std::uint32_t address, std::uint32_t reach) {
  const auto offset = static_cast<std::uint32_t>(address - label.value);
  const bool leaves_zero_page = label.kind != SymbolKind::label && label.value < kPage && address >= kPage;
  return offset < label.size || (offset < reach && !leaves_zero_page);
}

}  // namespace

bool SymbolTable::uses_lower_case() const {
  return std::any_of(symbols_.begin(), symbols_.end(),
                     [](const Symbol& each) { return has_lower_case(each.name); });
}

void SymbolTable::index_addresses() {
  if (symbols_.empty()) return;
  const bool case_tells = uses_lower_case();
  std::vector<Rank> ranks(kAddresses, Rank::useless);
  label_by_address_.assign(kAddresses, kNoSymbol);
  for (std::uint32_t index = 0; index < symbols_.size(); ++index) {
    const Symbol& symbol = symbols_[index];
    const Rank rank = rank_of(symbol, case_tells);
    if (rank == Rank::useless || !is_mapped(symbol)) continue;
    const auto address = static_cast<std::size_t>(symbol.value);
    std::uint32_t& best = label_by_address_[address];
    // Of equals, the shorter name is the outer one: `pool` and not `pool.first`, or `pool_end`.
    if (best == kNoSymbol ||
        std::tuple(rank, symbol.name.size()) < std::tuple(ranks[address], symbols_[best].name.size())) {
      best = index;
      ranks[address] = rank;
    }
  }
  std::uint32_t last_label = kNoSymbol;
  for (std::uint32_t address = 0; address < kAddresses; ++address) {
    if (ranks[address] <= Rank::likely_label) last_label = label_by_address_[address];
    const std::uint32_t reach = ranks[address] == Rank::constant ? kPage : kReach;
    if (last_label != kNoSymbol && reaches(symbols_[last_label], address, reach))
      label_by_address_[address] = last_label;
  }
}

// Takes the best span first, and skips what is taken, so that the work does not grow with the spans' sizes.
void SymbolTable::index_lines(std::vector<SymbolFile>& files) {
  std::vector<std::uint32_t> next_open;
  const auto first_open = [&](std::uint32_t address) {
    while (next_open[address] != address) address = next_open[address] = next_open[next_open[address]];
    return address;
  };
  for (SymbolFile& file : files) {
    if (file.spans.empty()) continue;
    if (next_open.empty()) {
      next_open.resize(kAddresses + 1);
      std::iota(next_open.begin(), next_open.end(), 0);
      line_by_address_.resize(kAddresses);
    }
    const auto first_file = static_cast<std::uint32_t>(source_files_.size());
    std::move(file.source_files.begin(), file.source_files.end(), std::back_inserter(source_files_));
    for (auto span = file.spans.rbegin(); span != file.spans.rend(); ++span) {
      const std::uint32_t end = std::min<std::uint32_t>(span->address + span->size, kAddresses);
      for (std::uint32_t at = first_open(span->address); at < end; at = first_open(at)) {
        line_by_address_[at] = {.file = first_file + span->file, .line = span->line};
        next_open[at] = at + 1;
      }
    }
  }
}

std::optional<LabelOffset> SymbolTable::label_at(std::uint16_t address) const {
  if (label_by_address_.empty() || label_by_address_[address] == kNoSymbol) return std::nullopt;
  const Symbol& symbol = symbols_[label_by_address_[address]];
  return LabelOffset{&symbol, static_cast<std::uint16_t>(address - symbol.value)};
}

std::string SymbolTable::name_of(std::uint16_t address) const {
  const std::optional<LabelOffset> label = label_at(address);
  if (!label) return {};
  return printable(label->symbol->name) + (label->offset == 0 ? "" : "+" + std::to_string(label->offset));
}

std::optional<SourceLine> SymbolTable::line_at(std::uint16_t address) const {
  if (line_by_address_.empty() || line_by_address_[address].line == 0) return std::nullopt;
  return SourceLine{source_files_[line_by_address_[address].file], line_by_address_[address].line};
}

}  // namespace listcheck::detail
