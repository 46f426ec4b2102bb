// Any bytes are symbols that can be looked up, or an InputError. The last byte may pick the CPU and the
// format.
#include <cstdlib>

#include "machine/symbols/symbol_table.hpp"
#include "support/errors.hpp"

using namespace listcheck::detail;

namespace {

void look_up(const SymbolTable& table) {
  constexpr std::size_t kMostLookups = 16;
  for (const Symbol& symbol : table.symbols().first(std::min(table.symbols().size(), kMostLookups))) {
    if (table.explain(symbol.name).empty() != static_cast<bool>(table.find(symbol.name))) std::abort();
    const auto address = static_cast<std::uint16_t>(symbol.value & 0xFFFF);
    if (const auto label = table.label_at(unbanked(address));
        label && label->symbol->value + label->offset != address) {
      std::abort();
    }
    if (const auto line = table.line_at(unbanked(address)); line && line->line == 0) std::abort();
  }
  table.explain("nxet");
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const std::vector<std::string> formats = symbol_format_names();
  std::string_view bytes(reinterpret_cast<const char*>(data), size);
  SymbolOptions options;
  if (size != 0 && data[size - 1] >= 0x80) {
    const std::size_t choice = data[size - 1];
    if ((choice & 0x40) != 0) options.cpu = Cpu::sm83;
    if ((choice & 0x3F) < formats.size()) options.format = formats[choice & 0x3F];
    bytes.remove_suffix(1);
  }
  try {
    SymbolFile file = read_symbols("a.sym", bytes, options);
    // A table costs a pass over the address space, a hundred times the reading of a small file.
    if (size % 16 == 0) look_up(SymbolTable({std::move(file)}, 1));
  } catch (const InputError&) {
  }
  return 0;
}
