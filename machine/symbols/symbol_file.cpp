#include "machine/symbols/symbol_file.hpp"

#include <fmt/core.h>

#include <utility>

#include "machine/image/bytes.hpp"
#include "machine/symbols/formats.hpp"
#include "support/encoding.hpp"
#include "support/errors.hpp"
#include "support/nearest.hpp"
#include "support/text.hpp"

namespace listcheck::detail {
namespace {

constexpr std::size_t kLinesToDetect = 200;

struct Format {
  std::string_view name;
  bool (*is_its_line)(std::string_view);
  void (*read)(SymbolReader&);
};

// The more particular lines come first.
constexpr Format kFormats[] = {
    {"ld65-dbg", is_ld65_debug_line, read_ld65_debug},
    {"ld65-map", is_ld65_map_line, read_ld65_map},
    {"sdcc-map", is_sdcc_map_line, read_sdcc_map},
    {"gnu-map", is_gnu_map_line, read_gnu_map},
    {"rgbds-map", is_rgbds_map_line, read_rgbds_map},
    {"sld", is_sld_line, read_sld},
    {"dasm", is_dasm_line, read_dasm},
    {"wla", is_wla_line, read_wla},
    {"kickassembler", is_kickassembler_line, read_kickassembler},
    {"z88dk", is_z88dk_line, read_z88dk},
    {"equates", is_equate_line, read_assignments},
    {"assignments", is_assignment_line, read_assignments},
    {"vice", is_vice_line, read_vice},
    {"noice", is_noice_line, read_noice},
    {"xa65", is_xa65_line, read_xa65},
    {"cspect", is_cspect_line, read_cspect},
    {"nm", is_nm_line, read_nm},
    {"rgbds", is_banked_line, read_rgbds},
    {"labelslist", nullptr, read_labelslist},
    {"elf", nullptr, read_elf},
};

const Format& format_named(const std::string& file, std::string_view name) {
  for (const Format& format : kFormats) {
    if (same_ignoring_case(format.name, name)) return format;
  }
  const std::vector<std::string> names = symbol_format_names();
  const std::string hint = did_you_mean(name, names);
  throw InputError(file, "there is no symbol format " + in_quotes(name) +
                             (hint.empty() ? "; the formats are " + join(names, ", ") : hint));
}

// Files that list names and numbers, but no addresses that could be used.
void refuse_lookalikes(const SymbolReader& reader, std::string_view line) {
  if (line.starts_with("ASxxxx Assembler")) {
    reader.refuse("an SDCC assembler's .sym holds offsets into areas, not addresses; use the linker's .noi");
  }
  if (line.starts_with("VMA ") && line.ends_with(" Symbol")) {
    reader.refuse("an lld map is not read; use the .elf that the linker wrote");
  }
  if (line.starts_with("M:") && reader.line_number() == 1) {
    reader.refuse("an SDCC .cdb or .adb is not read; use the linker's .noi");
  }
}

const Format& detect(const std::string& file, std::string_view text, const SymbolOptions& options) {
  SymbolReader reader(file, text, "", options);
  if (text.find('\0') != std::string_view::npos) reader.refuse("this is a binary file, not a symbol file");
  for (std::size_t tried = 0; tried < kLinesToDetect; ++tried) {
    const std::optional<std::string_view> line = reader.next_line();
    if (!line && tried == 0) reader.refuse("the file holds no symbols");
    if (!line) break;
    refuse_lookalikes(reader, *line);
    for (const Format& format : kFormats) {
      if (format.is_its_line == nullptr || !format.is_its_line(*line)) continue;
      if (format.is_its_line != is_banked_line) return format;
      SymbolReader from_start(file, text, format.name, options);
      return format_named(file, banked_format(from_start));
    }
  }
  throw InputError(
      file, 1, "this is no symbol format that listcheck knows; lines such as `list_init = $0801` would do");
}

}  // namespace

std::vector<std::string> symbol_format_names() {
  std::vector<std::string> names;
  for (const Format& format : kFormats) names.emplace_back(format.name);
  return names;
}

SymbolFile read_symbols(const std::string& file, std::string_view bytes, const SymbolOptions& options) {
  if (bytes.size() > kSymbolFileLimit) {
    throw InputError(file,
                     fmt::format("a symbol file may have at most {} MiB", kSymbolFileLimit / kMebibyte));
  }
  if (is_z80_coff(bytes)) {
    throw InputError(file, "a COFF file is not read; use what `z80-unknown-coff-nm` prints for it");
  }
  const std::string text = is_elf(bytes) ? std::string() : decode_text(bytes);
  const Format& format = !options.format.empty() ? format_named(file, options.format)
                         : is_elf(bytes)         ? format_named(file, "elf")
                                                 : detect(file, text, options);
  SymbolReader reader(file, format.read == read_elf ? bytes : text, format.name, options);
  format.read(reader);
  if (reader.result().symbols.empty()) {
    reader.refuse(fmt::format("the file holds no symbols in the '{}' format", format.name));
  }
  return std::move(reader.result());
}

}  // namespace listcheck::detail
