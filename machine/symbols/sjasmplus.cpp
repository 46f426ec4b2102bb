// sjasmplus's --sld, CSPECTMAP and LABELSLIST. Its --sym and --exp are equates.
#include <algorithm>

#include "machine/symbols/formats.hpp"
#include "machine/symbols/words.hpp"

namespace listcheck::detail {
namespace {

// pages.size:8192,pages.count:224,... Gives 0 for a machine whose pages never move.
std::uint32_t page_size_of(std::string_view device) {
  std::int64_t size = 0, count = 0;
  while (!device.empty()) {
    std::string_view value = take_field(device, ',');
    const std::string_view key = take_field(value, ':');
    if (key == "pages.size") size = parse_decimal(value).value_or(0);
    if (key == "pages.count") count = parse_decimal(value).value_or(0);
  }
  constexpr std::int64_t kAll = kAddresses;
  return size > 0 && size <= kAll && count > kAll / size ? size : 0;
}

// module,label,local,+trait,+trait
void add_sld_label(SymbolReader& reader, std::string_view data, std::int64_t value, Paging paging) {
  const std::string_view parts[] = {take_field(data, ','), take_field(data, ','), take_field(data, ',')};
  Symbol symbol{.value = value, .kind = SymbolKind::label, .local = !parts[2].empty()};
  while (!data.empty()) {
    const std::string_view trait = take_field(data, ',');
    if (trait == "+module" || trait == "+endmod" || trait == "+sizeof") return;
    if (trait == "+equ" || trait == "+struct_def") symbol.kind = SymbolKind::constant;
  }
  for (const std::string_view part : parts) {
    if (!part.empty()) symbol.name.append(symbol.name.empty() ? "" : ".").append(part);
  }
  if (symbol.kind == SymbolKind::label) symbol.paging = paging;
  reader.add(std::move(symbol));
}

}  // namespace

bool is_sld_line(std::string_view line) { return line.starts_with("|SLD.data.version|"); }

// file|line[:columns]|macro's file|macro's line|page|value|type|data
void read_sld(SymbolReader& reader) {
  // L rows repeat the F and D rows, which are all that older versions write.
  const bool has_label_rows = reader.content().find("|L|") != std::string_view::npos;
  std::uint32_t page_size = 0;
  while (auto line = reader.next_line()) {
    if (is_sld_line(*line) || line->starts_with("||")) continue;
    const std::string_view file = take_field(*line, '|');
    std::string_view position = take_field(*line, '|');
    for (int skipped = 0; skipped < 2; ++skipped) take_field(*line, '|');
    const std::int64_t page = parse_decimal(take_field(*line, '|')).value_or(-1);
    const bool is_paged = page >= 0 && page <= INT16_MAX && page_size != 0;
    const Paging paging = is_paged ? Paging{page, page_size} : Paging{};
    const std::int64_t value = reader.need(parse_decimal(take_field(*line, '|')));
    const std::string_view type = take_field(*line, '|');
    if (type == "Z") {
      page_size = page_size_of(*line);
    } else if (type == "T") {
      reader.add_span(value, 1, reader.source_file(file),
                      reader.need(parse_decimal(take_field(position, ':'))), paging, true);
    } else if (type == "L") {
      add_sld_label(reader, *line, value, paging);
    } else if (!has_label_rows && (type == "F" || type == "D")) {
      reader.add({.name = std::string(*line),
                  .value = value,
                  .kind = type == "F" ? SymbolKind::label : SymbolKind::constant,
                  .paging = type == "F" ? paging : Paging{}});
    }
  }
}

bool is_cspect_line(std::string_view line) {
  for (const std::size_t digits : {8, 8, 2}) {
    const std::string_view word = take_word(line);
    if (word.size() != digits || !parse_hex(word)) return false;
  }
  return !line.empty();
}

// address, physical address, type, NAME@LOCAL
void read_cspect(SymbolReader& reader) {
  constexpr std::int64_t kLabel = 0, kLabelWithoutPage = 3, kNextPageSize = 0x2000;
  while (auto line = reader.next_line()) {
    const std::int64_t value = reader.need(parse_hex(take_word(*line)));
    const std::int64_t physical = reader.need(parse_hex(take_word(*line)));
    const std::int64_t type = reader.need(parse_hex(take_word(*line)));
    const bool is_label = type == kLabel || type == kLabelWithoutPage;
    std::string name(*line);
    const bool is_local = is_label && name.find('@') != std::string::npos;
    std::replace(name.begin(), name.end(), '@', '.');
    reader.add({.name = name,
                .value = value,
                .kind = is_label ? SymbolKind::label : SymbolKind::constant,
                .local = is_local,
                .upper_cased = true,
                .paging = type == kLabel ? Paging{physical / kNextPageSize, kNextPageSize} : Paging{}});
  }
}

// Only the "virtual labels" form, `:C005 name`, has whole addresses.
void read_labelslist(SymbolReader& reader) {
  while (auto line = reader.next_line()) {
    if (!is_banked_line(*line)) reader.reject_line();
    if (!line->starts_with(':')) {
      reader.fail(
          "sjasmplus's LABELSLIST gives a page and an offset, not an address; use its --sym or --sld");
    }
    const std::int64_t value = reader.need(parse_hex(take_word(*line).substr(1)));
    reader.add({.name = std::string(*line), .value = value});
  }
}

}  // namespace listcheck::detail
