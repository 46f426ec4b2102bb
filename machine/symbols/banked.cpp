// RGBDS and WLA-DX, which write `bank:address name`.
#include "machine/symbols/formats.hpp"
#include "machine/symbols/words.hpp"
#include "support/text.hpp"

namespace listcheck::detail {
namespace {

constexpr std::size_t kHeadingSize = 512;

// `bank:address name`, or `value name` for a constant.
void add_row(SymbolReader& reader, std::string_view line, char before_local) {
  std::string_view place = take_word(line);
  const std::string name(take_field(line, ';'));
  if (place.find(':') == std::string_view::npos) {
    reader.add({.name = name, .value = reader.need(parse_hex(place)), .kind = SymbolKind::constant});
    return;
  }
  const std::string_view bank = take_field(place, ':');
  reader.add_banked({.name = name,
                     .value = reader.need(parse_hex(place)),
                     .kind = SymbolKind::label,
                     .local = name.find(before_local) != std::string::npos},
                    bank == "BOOT" ? 0 : reader.need(parse_hex(bank)));
}

}  // namespace

bool is_banked_line(std::string_view line) {
  std::string_view place = take_word(line);
  const std::string_view bank = take_field(place, ':');
  return (bank.empty() || parse_hex(bank)) && place.size() == 4 && parse_hex(place) && !line.empty();
}

std::string_view banked_format(SymbolReader& reader) {
  const std::string_view heading = reader.content().substr(0, kHeadingSize);
  if (heading.find("wlalink") != std::string_view::npos) return "wla";
  if (heading.find("rgblink") != std::string_view::npos) return "rgbds";
  // LABELSLIST alone leaves out a page; it has no bare constants, and no offset beyond a 16 KiB page.
  bool is_no_labelslist = reader.is_game_boy();
  while (auto line = reader.next_line()) {
    if (line->starts_with(':')) return "labelslist";
    std::string_view place = take_word(*line);
    take_field(place, ':');
    is_no_labelslist |= place.empty() || parse_hex(place).value_or(0) >= 0x4000;
  }
  if (is_no_labelslist) return "rgbds";
  reader.refuse(
      "this may be bank:address, as RGBDS and WLA-DX write, or sjasmplus's LABELSLIST, "
      "whose page:offset is no address. For the first, write "
      "symbols = { file = \"...\", format = \"rgbds\" }; for sjasmplus, use its --sym or --sld");
}

void read_rgbds(SymbolReader& reader) {
  while (const auto line = reader.next_line()) add_row(reader, *line, '.');
}

bool is_rgbds_map_line(std::string_view line) {
  return line == "SUMMARY:" || same_ignoring_case(line.substr(0, 11), "ROM0 bank #");
}

// `$0150 = name` under headings such as `ROMX bank #2:`.
void read_rgbds_map(SymbolReader& reader) {
  std::int64_t bank = 0;
  while (auto line = reader.next_line()) {
    const std::string_view first = take_word(*line), second = take_word(*line);
    if (same_ignoring_case(second, "bank") && line->starts_with('#')) {
      bank = reader.need(parse_decimal(take_field(*line, ':').substr(1)));
    } else if (first.starts_with('$') && second == "=") {
      reader.add_banked({.name = std::string(*line),
                         .value = reader.need(parse_signed(first)),
                         .kind = SymbolKind::label,
                         .local = line->find('.') != std::string_view::npos},
                        bank);
    }
  }
}

bool is_wla_line(std::string_view line) {
  const std::string_view heading = take_field(line, ';');
  return heading == "[information]" || heading == "[labels]" || heading == "[definitions]";
}

// The no$gmb variant is labels alone, with no heading.
void read_wla(SymbolReader& reader) {
  bool holds_symbols = true;
  while (auto line = reader.next_line()) {
    if (line->starts_with('[')) {
      const std::string_view heading = take_field(*line, ';');
      holds_symbols = heading == "[labels]" || heading == "[definitions]";
    } else if (holds_symbols) {
      add_row(reader, *line, '@');
    }
  }
}

}  // namespace listcheck::detail
