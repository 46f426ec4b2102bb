// Reads what assemblers and linkers write about their labels. Nothing here touches the disk.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "machine/cpu/cpu.hpp"
#include "support/files.hpp"

namespace listcheck::detail {

inline constexpr std::size_t kSymbolFileLimit = 64 * kMebibyte;
inline constexpr std::size_t kMostSymbols = 1'000'000;  // in one file
inline constexpr std::size_t kLongestSymbolName = 1024;
inline constexpr std::int64_t kLastBank = 511;  // of the largest cartridge

enum class SymbolKind : std::uint8_t {
  label,     // an address of code or data
  unknown,   // the format does not tell labels from constants
  constant,  // defined by `=` or `equ`, which may still be an address
  linker,    // the start or size of a section
};

// What a symbol file says of where a label or a line lies, beyond its address.
struct Paging {
  std::optional<std::uint32_t> page;
  // 0: that of the machine's banks there, and then a page of 0 only means the usual one.
  std::uint32_t page_size = 0;
  std::uint32_t output = 0;  // from 1, into `outputs`: the file that the linker wrote it to

  bool operator==(const Paging&) const = default;
};

// A file that the linker wrote.
struct Output {
  std::string name;
  std::uint64_t size = 0;  // at least
};

struct Symbol {
  std::string name;  // with its scopes, joined by dots
  std::int64_t value = 0;
  SymbolKind kind = SymbolKind::unknown;
  bool local = false;        // a branch target inside a routine, such as `@loop`
  bool upper_cased = false;  // the tool lost the letter case
  bool cut_short = false;    // the tool may have dropped the end of the name
  bool is_function = false;  // the format says so
  // Without a machine, only for labels in a Game Boy cartridge's switched bank.
  std::optional<std::uint32_t> bank;
  std::uint32_t size = 0;   // in bytes; 0 when unknown
  std::uint32_t limit = 0;  // no byte this far on is the label's; 0 when unknown
  std::uint32_t line = 0;   // in the symbol file; 0 in a binary one
  Paging paging;
  std::optional<std::uint32_t> output_offset;  // of the byte that it labels
};

// The bytes that one line of source became.
struct SourceSpan {
  std::uint16_t address = 0;
  std::uint32_t size = 1;  // 1 where the format gives only the first byte
  std::uint32_t file = 0;  // index into `source_files`
  std::uint32_t line = 0;
  std::optional<std::uint32_t> bank;
  Paging paging;
  bool is_instruction = false;  // the format says that one begins there
};

struct SourceFile {
  std::string name;        // as the tool spelled it
  std::uint64_t size = 0;  // when it was built; 0 when unknown
};

struct SymbolFile {
  std::string file;
  std::string format;  // one of symbol_format_names()
  std::vector<Symbol> symbols;
  std::vector<SourceFile> source_files;
  std::vector<SourceSpan> spans;  // where spans overlap, the later one is the better answer
  std::vector<Output> outputs;
};

struct SymbolOptions {
  std::string format;        // the descriptor's `format` key, in any letter case; empty to go by the content
  std::optional<Cpu> cpu;    // settles what the content leaves open
  bool has_machine = false;  // then any address may have its bank in bits 16 and up
};

// What the `format` key may say.
std::vector<std::string> symbol_format_names();

// `bytes` are the file's own, not decoded. Throws InputError, which names `file`.
SymbolFile read_symbols(const std::string& file, std::string_view bytes, const SymbolOptions& options = {});

}  // namespace listcheck::detail
