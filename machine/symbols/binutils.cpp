// What GNU binutils and LLVM write: nm's listing, ld's map, and the symbol table of an ELF file.
#include <algorithm>

#include "machine/image/bytes.hpp"
#include "machine/symbols/formats.hpp"
#include "machine/symbols/words.hpp"

namespace listcheck::detail {
namespace {

constexpr const char* kUnlinked =
    "these are the symbols of an object file, whose addresses are not yet known; link it first";

std::uint32_t clamped_size(std::uint64_t size) {
  return static_cast<std::uint32_t>(std::min<std::uint64_t>(size, 0x10000));
}

struct NmRow {
  std::int64_t value = 0, size = 0;
  char type = 0;
  std::string_view name;
};

// value [size] type name [<tab> place]
std::optional<NmRow> parse_nm(std::string_view line) {
  const std::string_view address = take_word(line);
  std::string_view type = take_word(line);
  const std::optional<std::int64_t> size = type.size() == address.size() ? parse_hex(type) : std::nullopt;
  if (size) type = take_word(line);
  const std::optional<std::int64_t> value = parse_hex(address);
  if (!value || address.size() < 4 || type.size() != 1 || type == "=" || line.empty()) return std::nullopt;
  return NmRow{*value, size.value_or(0), type[0], take_field(line, '\t')};
}

// Where a field lies in a 32-bit and in a 64-bit file.
struct ElfField {
  std::size_t offset32, width32, offset64, width64;
};

constexpr ElfField kFileType{16, 2, 16, 2}, kSectionsAt{32, 4, 40, 8}, kSectionEntrySize{46, 2, 58, 2},
    kSectionCount{48, 2, 60, 2};
constexpr ElfField kSectionType{4, 4, 4, 4}, kSectionOffset{16, 4, 24, 8}, kSectionSize{20, 4, 32, 8},
    kSectionLink{24, 4, 40, 4};
constexpr ElfField kSymbolName{0, 4, 0, 4}, kSymbolValue{4, 4, 8, 8}, kSymbolSize{8, 4, 16, 8},
    kSymbolInfo{12, 1, 4, 1}, kSymbolSection{14, 2, 6, 2};

class ElfFile {
 public:
  explicit ElfFile(SymbolReader& reader)
      : reader_(reader), bytes_(reader.content()), is_wide_(little_endian(bytes_, 4, 1) == 2) {}

  void read() {
    constexpr std::uint64_t kRelocatable = 1, kSymbolTable = 2;
    if (!is_elf(bytes_) || little_endian(bytes_, 5, 1) != 1)
      reader_.refuse("this is no little-endian ELF file");
    if (field(bytes_, kFileType) == kRelocatable) reader_.refuse(kUnlinked);
    for (std::uint64_t index = 0; index < field(bytes_, kSectionCount); ++index) {
      const std::string_view header = section_header(index);
      if (field(header, kSectionType) != kSymbolTable) continue;
      read_table(section_content(header), section_content(section_header(field(header, kSectionLink))));
      return;
    }
    reader_.refuse("the ELF file has no symbol table; use one that is not stripped");
  }

 private:
  std::uint64_t field(std::string_view record, ElfField where) const {
    return is_wide_ ? little_endian(record, where.offset64, where.width64)
                    : little_endian(record, where.offset32, where.width32);
  }

  std::string_view slice(std::string_view whole, std::uint64_t offset, std::uint64_t size) const {
    if (offset > whole.size() || size > whole.size() - offset)
      reader_.refuse("the ELF file is damaged or cut short");
    return whole.substr(offset, size);
  }

  std::string_view section_header(std::uint64_t index) const {
    const std::uint64_t size = field(bytes_, kSectionEntrySize);
    return slice(slice(bytes_, field(bytes_, kSectionsAt), size * field(bytes_, kSectionCount)), index * size,
                 size);
  }

  std::string_view section_content(std::string_view header) const {
    return slice(bytes_, field(header, kSectionOffset), field(header, kSectionSize));
  }

  void read_table(std::string_view table, std::string_view names) {
    constexpr std::uint64_t kFunction = 2, kUndefined = 0, kAbsolute = 0xFFF1;
    const std::size_t size = is_wide_ ? 24 : 16;
    for (; table.size() >= size; table.remove_prefix(size)) {
      const std::uint64_t section = field(table, kSymbolSection);
      // The later types name sections and files.
      if (section == kUndefined || (field(table, kSymbolInfo) & 0xF) > kFunction) continue;
      const std::uint64_t name_at = field(table, kSymbolName);
      slice(names, name_at, 1);
      std::string_view name = names.substr(name_at, kLongestSymbolName + 1);
      name = name.substr(0, name.find('\0'));
      if (name.empty()) continue;
      reader_.add({.name = std::string(name),
                   .value = static_cast<std::int64_t>(field(table, kSymbolValue)),
                   .kind = section == kAbsolute ? SymbolKind::constant : SymbolKind::label,
                   .local = name.starts_with(".L"),
                   .is_function = (field(table, kSymbolInfo) & 0xF) == kFunction,
                   .size = clamped_size(field(table, kSymbolSize)),
                   .limit = clamped_size(field(table, kSymbolSize))});
    }
  }

  SymbolReader& reader_;
  std::string_view bytes_;
  bool is_wide_;
};

}  // namespace

bool is_nm_line(std::string_view line) { return parse_nm(line).has_value(); }

void read_nm(SymbolReader& reader) {
  bool text_at_zero = false, data_at_zero = false;
  while (const auto line = reader.next_line()) {
    const std::optional<NmRow> row = parse_nm(*line);
    // An undefined symbol has no value, and a file's name ends with a colon.
    if (!row && ((line->size() > 2 && (*line)[1] == ' ') || line->ends_with(':'))) continue;
    if (!row) reader.reject_line();
    if (std::string_view("UNnf?-").find(row->type) != std::string_view::npos) continue;
    text_at_zero |= row->value == 0 && row->name == ".text";
    data_at_zero |= row->value == 0 && (row->name == ".bss" || row->name == ".data");
    reader.add({.name = with_dots(row->name),
                .value = row->value,
                .kind = row->type == 'a' || row->type == 'A' ? SymbolKind::constant : SymbolKind::label,
                .local = row->name.starts_with(".L"),
                .size = clamped_size(static_cast<std::uint64_t>(row->size)),
                .limit = clamped_size(static_cast<std::uint64_t>(row->size))});
  }
  if (text_at_zero && data_at_zero) reader.refuse(kUnlinked);
}

bool is_gnu_map_line(std::string_view line) {
  return line == "Memory Configuration" || line == "Linker script and memory map" ||
         line == "Discarded input sections" || line.starts_with("Archive member included");
}

// Symbols are the rows `0xvalue name` and `0xvalue name = expression`.
void read_gnu_map(SymbolReader& reader) {
  bool in_map = false;
  while (auto line = reader.next_line()) {
    in_map |= *line == "Linker script and memory map";
    const std::string_view address = take_word(*line), name = take_word(*line);
    if (!in_map || !address.starts_with("0x") || name.empty() || name == "." || name.starts_with("0x"))
      continue;
    if (!line->empty() && !line->starts_with("= ")) continue;
    reader.add({.name = std::string(name),
                .value = reader.need(parse_signed(address)),
                .kind = line->empty() ? SymbolKind::label : SymbolKind::unknown});
  }
}

void read_elf(SymbolReader& reader) { ElfFile(reader).read(); }

}  // namespace listcheck::detail
