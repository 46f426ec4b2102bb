// Finding the source line of an address.
#include <algorithm>

#include "machine/symbols/symbol_table.hpp"

namespace listcheck::detail {

void SymbolTable::take_lines(SymbolFile& file) {
  const auto first_file = static_cast<std::uint32_t>(source_files_.size());
  for (SourceFile& source : file.source_files) source_files_.emplace_back(std::move(source), origins_.size());
  for (auto span = file.spans.rbegin(); span != file.spans.rend(); ++span) {
    if (bank_ && span->bank && span->bank != bank_) continue;
    spans_.push_back(*span);
    spans_.back().file += first_file;
  }
}

// Takes the best span first, and skips what is taken, so that the work does not grow with the spans' sizes.
void SymbolTable::index_lines(const MemoryLayout& layout) {
  CellMap<std::uint32_t> to_open;  // how far on to look for a cell that has no line yet
  const auto first_open = [&](Physical cell) {
    while (to_open.get(cell) != 0) {
      const std::uint32_t further = to_open.get(cell + to_open.get(cell));
      cell = cell + (to_open[cell] += further);
    }
    return cell;
  };
  span_by_cell_ = CellMap(kNoSymbol);
  for (std::uint32_t index = 0; index < spans_.size(); ++index) {
    const std::optional<Physical> first = layout.place(spans_[index].address, spans_[index].paging);
    if (!first) continue;
    for (Physical at = first_open(*first); at < *first + spans_[index].size; at = first_open(at)) {
      span_by_cell_[at] = index;
      to_open[at] = 1;
    }
  }
}

std::optional<SourceLine> SymbolTable::line_at(Physical cell) const {
  if (span_by_cell_.get(cell) == kNoSymbol) return std::nullopt;
  const SourceSpan& span = spans_[span_by_cell_.get(cell)];
  const auto& [source, origin] = source_files_[span.file];
  return SourceLine{source.name, span.line, source.size, origins_[origin].file};
}

std::vector<SourceLine> SymbolTable::first_lines() const {
  std::vector<SourceLine> lines;
  lines.reserve(source_files_.size());
  for (const auto& [source, origin] : source_files_)
    lines.push_back({source.name, 1, source.size, origins_[origin].file});
  return lines;
}

}  // namespace listcheck::detail
