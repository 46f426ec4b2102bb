#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "machine/hardware/cell_map.hpp"
#include "machine/symbols/symbol_file.hpp"

namespace listcheck::detail {

struct Lookup {
  enum class Status : std::uint8_t { found, missing, ambiguous, other_bank };

  Status status = Status::missing;
  std::int64_t value = 0;
  const Symbol* symbol = nullptr;  // of those that agree, one with a bank

  explicit operator bool() const { return status == Status::found; }
};

struct LabelOffset {
  const Symbol* symbol = nullptr;
  std::uint16_t offset = 0;
};

struct SourceLine {
  std::string_view file;
  std::uint32_t line = 0;
  std::uint64_t file_size = 0;   // when it was built; 0 when unknown
  std::string_view symbol_file;  // that says so
};

// What a descriptor tells of memory and of its symbols, which few symbol files do.
struct MemoryLayout {
  struct Byte {
    bool begins_area = false;  // a label names nothing beyond a change of area, such as from ROM to RAM
    bool is_loaded = true;
    bool is_described = false;  // it lies in an array that a field reads
  };

  // The cell of a label or a line; nothing if it is not in this memory, or there is no telling where.
  using Placement = std::function<std::optional<Physical>(std::uint16_t address, const Paging&)>;

  CellMap<Byte> bytes;
  Placement place = [](std::uint16_t address, const Paging&) { return unbanked(address).cell(); };
  std::vector<Physical> routines, places;   // any symbol there is an address
  std::vector<std::string> bases, numbers;  // the names that fields use as addresses, and otherwise
  std::vector<std::pair<std::string, Location>> uses;  // where the descriptor takes a label to be
  bool has_zero_page = true;
};

// The symbols of a program, from any number of files.
class SymbolTable {
 public:
  SymbolTable() = default;
  // With a `bank`, the labels of every other switchable bank are out of reach.
  explicit SymbolTable(std::vector<SymbolFile> files, std::optional<std::uint32_t> bank = {});

  // Gives each label the bank that a machine makes of its paging.
  void assign_banks(const std::function<std::optional<std::uint32_t>(const Symbol&)>& bank_of);

  // A full name wins; failing that, the name without its outer scopes. Scopes are joined by `.`, `::` or `:`.
  Lookup find(std::string_view name) const;

  // Why `find` gave no value: the nearest name, the places of the definitions, or the bank. Slower than it.
  std::string explain(std::string_view name) const;

  // Whether a symbol has exactly this full name. Only those clash with a built-in: `sprite.x` leaves `x`
  // alone.
  bool defines(std::string_view name) const;

  // Settles which addresses each label names.
  void fit(const MemoryLayout& layout);

  // The label that an address belongs to. Never a constant, unless the layout shows it to be an address.
  std::optional<LabelOffset> label_at(Physical cell) const;

  // The best symbol with just this value that may be an address, be it local or a constant.
  const Symbol* symbol_at(Physical cell) const;

  // "next+2", "next", or nothing; safe to print.
  std::string name_of(Physical cell) const;
  // The same for a number that an instruction holds, which its source may have spelled as a constant.
  std::string operand_name(Physical cell) const;

  std::optional<SourceLine> line_at(Physical cell) const;
  // A line of each source file.
  std::vector<SourceLine> first_lines() const;

  std::span<const Symbol> symbols() const { return symbols_; }
  std::span<const SourceSpan> spans() const { return spans_; }
  // What a Paging's `output` counts, from 1.
  std::span<const Output> outputs() const { return outputs_; }
  // Only then do capitals mark a constant.
  bool uses_lower_case() const;

 private:
  class Labeller;
  struct Origin {
    std::string file;
    std::string format;
    std::size_t end = 0;  // of its symbols
  };

  static constexpr std::uint32_t kNoSymbol = UINT32_MAX;

  void take_lines(SymbolFile& file);
  void index_lines(const MemoryLayout& layout);
  void place_symbols(const MemoryLayout& layout);
  void index_names();
  std::set<Physical> section_edges() const;
  bool is_mapped(const Symbol& symbol) const;
  bool agree(const Symbol& left, const Symbol& right) const;
  std::vector<std::uint32_t> matches(std::string_view written) const;
  std::string place_of(std::uint32_t index) const;
  std::string explain_ambiguous(std::string_view name) const;
  std::string explain_missing(std::string_view name) const;

  std::vector<Symbol> symbols_;
  std::vector<Origin> origins_;
  std::optional<std::uint32_t> bank_;
  bool has_banks_ = false;
  std::vector<std::uint32_t> first_in_bucket_, next_in_bucket_;  // hashed by a name's last part
  // No more than a format that cuts names keeps, so that a long name meets its cut one.
  std::size_t hashed_length_ = 32;
  std::vector<std::optional<Physical>> cells_;  // beside the symbols
  CellMap<std::uint32_t> label_by_cell_{kNoSymbol}, symbol_by_cell_{kNoSymbol}, span_by_cell_{kNoSymbol};
  std::vector<Output> outputs_;
  std::vector<std::pair<SourceFile, std::size_t>> source_files_;  // with the index of the origin
  std::vector<SourceSpan> spans_;                                 // the best first
};

}  // namespace listcheck::detail
