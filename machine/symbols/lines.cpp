// Finding the source line of an address.
#include <algorithm>
#include <numeric>

#include "machine/symbols/symbol_table.hpp"

namespace listcheck::detail {

// Takes the best span first, and skips what is taken, so that the work does not grow with the spans' sizes.
void SymbolTable::index_lines(std::vector<SymbolFile>& files) {
  std::vector<std::uint32_t> next_open;
  const auto first_open = [&](std::uint32_t address) {
    while (next_open[address] != address) address = next_open[address] = next_open[next_open[address]];
    return address;
  };
  for (std::size_t origin = 0; origin < files.size(); ++origin) {
    SymbolFile& file = files[origin];
    if (file.spans.empty()) continue;
    if (next_open.empty()) {
      next_open.resize(kAddresses + 1);
      std::iota(next_open.begin(), next_open.end(), 0);
      line_by_address_.resize(kAddresses);
    }
    const auto first_file = static_cast<std::uint32_t>(source_files_.size());
    for (SourceFile& source : file.source_files) source_files_.emplace_back(std::move(source), origin);
    for (auto span = file.spans.rbegin(); span != file.spans.rend(); ++span) {
      if (bank_ && span->bank && span->bank != bank_) continue;
      const std::uint32_t end = std::min<std::uint32_t>(span->address + span->size, kAddresses);
      for (std::uint32_t at = first_open(span->address); at < end; at = first_open(at)) {
        line_by_address_[at] = {.file = first_file + span->file, .line = span->line};
        next_open[at] = at + 1;
      }
    }
  }
}

std::optional<SourceLine> SymbolTable::line_at(std::uint16_t address) const {
  if (line_by_address_.empty() || line_by_address_[address].line == 0) return std::nullopt;
  const auto& [source, origin] = source_files_[line_by_address_[address].file];
  return SourceLine{source.name, line_by_address_[address].line, source.size, origins_[origin].file};
}

}  // namespace listcheck::detail
