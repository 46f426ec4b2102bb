#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "machine/symbols/symbol_file.hpp"

namespace listcheck::detail {

// One pass over a symbol file: hands out its lines, collects what a format finds, and keeps to the limits.
class SymbolReader {
 public:
  SymbolReader(const std::string& file, std::string_view content, std::string_view format,
               const SymbolOptions& options);

  const std::string& file() const { return result_.file; }
  std::string_view content() const { return content_; }
  bool is_game_boy() const { return options_.cpu == Cpu::sm83; }
  bool has_machine() const { return options_.has_machine; }
  bool is_format_given() const { return !options_.format.empty(); }

  // The next line that is neither blank nor a comment, trimmed.
  std::optional<std::string_view> next_line();
  std::uint32_t line_number() const { return line_number_; }

  void add(Symbol symbol);
  // For a label at `bank:address`.
  void add_banked(Symbol symbol, std::int64_t bank);
  // Drops what lies outside the address space, or has no line.
  void add_span(std::int64_t address, std::int64_t size, std::uint32_t source_file, std::int64_t line,
                Paging paging = {}, bool is_instruction = false);
  std::uint32_t source_file(std::string_view name, std::uint64_t size = 0);

  struct LineStart {
    std::int64_t address = 0;
    std::uint32_t file = 0;
    std::int64_t line = 0;
  };
  // For a compiler that marks only where each line begins. A line runs to the next, or to one of `ends`.
  void add_line_starts(std::vector<LineStart> starts, std::vector<std::int64_t> ends);

  // The value, which the current line must have.
  std::int64_t need(std::optional<std::int64_t> value) const;
  [[noreturn]] void reject_line() const;
  [[noreturn]] void fail(const std::string& cause) const;    // blames the current line
  [[noreturn]] void refuse(const std::string& cause) const;  // blames the whole file

  SymbolFile& result() { return result_; }

 private:
  void take_bank(std::int64_t& address, std::optional<std::uint32_t>& bank, Paging& paging) const;

  std::string_view content_, rest_, line_;
  const SymbolOptions& options_;
  std::uint32_t line_number_ = 0;
  std::size_t name_bytes_ = 0;
  std::map<std::string, std::uint32_t, std::less<>> source_files_;
  SymbolFile result_;
};

}  // namespace listcheck::detail
