#include "machine/starter/survey.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "machine/descriptor/descriptor.hpp"
#include "machine/symbols/words.hpp"
#include "support/errors.hpp"
#include "support/nearest.hpp"
#include "support/text.hpp"

namespace listcheck::detail::starter {
namespace {

using namespace meaning;

constexpr std::uint16_t kCartridgeEnd = 0x8000;
constexpr std::string_view kReservedWords =
    "node list value at from key index live length returned noise slot byte word old "
    "carry zero negative overflow a b c d e f h l i r p s x y af ax bc de hl ix iy ixh ixl iyh iyl sp pc";

bool is_among(std::string_view word, std::string_view words) {
  while (!words.empty()) {
    if (same_ignoring_case(take_word(words), word)) return true;
  }
  return false;
}

std::optional<Cpu> given_cpu(const std::string& name) {
  if (name.empty()) return std::nullopt;
  const std::vector<std::string> names(kCpuNames.begin(), kCpuNames.end());
  const auto known = std::find(names.begin(), names.end(), lower_case(name));
  if (known != names.end()) return static_cast<Cpu>(known - names.begin());
  throw InputError("there is no CPU " + in_quotes(name) + " among " + join(names, ", ") +
                   did_you_mean(name, names));
}

std::optional<Cpu> cpu_of(ImageFormat format) {
  switch (format) {
    case ImageFormat::prg:
    case ImageFormat::nes:
    case ImageFormat::xex:
    case ImageFormat::apple_single:
    case ImageFormat::sim65: return Cpu::mos6502;
    case ImageFormat::game_boy: return Cpu::sm83;
    case ImageFormat::sega:
    case ImageFormat::sna:
    case ImageFormat::tap: return Cpu::z80;
    case ImageFormat::nex: return Cpu::z80n;
    default: break;
  }
  return std::nullopt;
}

std::optional<Cpu> cpu_of(const SymbolFile& file) {
  const auto defines = [&](std::string_view name) {
    return std::any_of(file.symbols.begin(), file.symbols.end(),
                       [&](const Symbol& s) { return s.name == name; });
  };
  // llvm-mos keeps its registers in __rc0 and on.
  if (is_among(file.format, "vice ld65-dbg ld65-map dasm xa65 kickassembler") || defines("__rc0"))
    return Cpu::mos6502;
  if (is_among(file.format, "sld cspect labelslist equates")) return Cpu::z80;
  if (is_among(file.format, "rgbds rgbds-map")) return Cpu::sm83;
  // SDCC's own start-up code has an area for each restart address, and on the Game Boy for each interrupt
  // too.
  if (defines("s__HEADER8") && defines("__clock")) return defines("s__HEADERd") ? Cpu::sm83 : Cpu::z80;
  return std::nullopt;
}

std::vector<SymbolFile> read_symbol_files(const StarterOptions& options, std::optional<Cpu> cpu) {
  std::vector<SymbolFile> files;
  for (const std::string& path : options.symbols) {
    files.push_back(read_symbols(path, read_bytes(path, kSymbolFileLimit), {options.symbol_format, cpu}));
  }
  return files;
}

// A small value is an address only in a 6502's zero page, where constants are told by their capitals or
// struct.
bool is_number(const Symbol& symbol, Cpu cpu, bool case_tells) {
  if (symbol.kind == SymbolKind::label) return false;
  const bool is_shouted = case_tells && !has_lower_case(symbol.name);
  if (symbol.value >= 0xFF00) return symbol.value == 0xFFFF;
  if (symbol.value >= 0x100)
    return is_shouted && symbol.value <= 0x400 && (read_name(symbol.name).meanings & kCapacity) != 0;
  return !is_6502(cpu) || is_shouted || symbol.value == 0xFF || symbol.name.find('.') != std::string::npos;
}

std::vector<Name> names_of(const Survey& survey) {
  const bool case_tells = survey.table.uses_lower_case();
  const bool is_c = survey.is_cc65();
  std::vector<Name> names;
  for (const Symbol& symbol : survey.table.symbols()) {
    if (symbol.local || symbol.kind == SymbolKind::linker || symbol.value < -1 || symbol.value > 0xFFFF)
      continue;
    // The runtime has labels such as `pushax` and `initlib`; those of C start with one underscore.
    if (symbol.name.starts_with("__")) continue;
    NameReading reading =
        is_c && !last_part(symbol.name).starts_with('_') ? NameReading{} : read_name(symbol.name);
    names.push_back({.text = symbol.name,
                     .value = static_cast<std::uint16_t>(symbol.value),
                     .meanings = reading.meanings,
                     .subjects = std::move(reading.subjects),
                     .bank = symbol.bank,
                     .use = symbol.value < 0 || is_number(symbol, survey.likely_cpu, case_tells)
                                ? Name::Use::number
                                : Name::Use::variable,
                     .extent = symbol.size});
  }
  const auto order = [](const Name& name) { return std::tie(name.value, name.text); };
  std::sort(names.begin(), names.end(), [&](const Name& a, const Name& b) { return order(a) < order(b); });
  names.erase(std::unique(names.begin(), names.end(),
                          [&](const Name& a, const Name& b) { return order(a) == order(b); }),
              names.end());
  return names;
}

// A program has many routines called init or add. The structure's share a word with each other and its links.
void mark_family(std::vector<Name>& names) {
  std::map<std::string_view, Meanings> meanings;
  for (const Name& name : names) {
    if (name.has(kVague | kBranch)) continue;
    for (const std::string& subject : name.subjects) meanings[subject] |= name.meanings;
  }
  std::string_view family;
  int best = 0;
  for (const auto& [subject, all] : meanings) {
    if ((all & kVerbs) == 0) continue;
    const int score =
        std::popcount(all & (kVerbs | kFront | kBack | kFree)) + 2 * std::popcount(all & (kNext | kPrev));
    if (score > best) family = subject;
    best = std::max(best, score);
  }
  for (Name& name : names) {
    name.in_family =
        name.subjects.empty() || std::count(name.subjects.begin(), name.subjects.end(), family) != 0;
  }
}

bool is_named_by(const StarterOptions& options, const Name& name) {
  return std::any_of(options.operations.begin(), options.operations.end(),
                     [&](const NamedOperation& each) { return each.routine == name.text; });
}

std::optional<std::uint32_t> bank_of_routines(const std::vector<Name>& names, const StarterOptions& options) {
  std::map<std::uint32_t, int> routines;
  for (const Name& name : names) {
    const bool counts =
        options.operations.empty() ? name.in_family && name.has(kVerbs) : is_named_by(options, name);
    if (name.bank && counts) ++routines[*name.bank];
  }
  const auto most =
      std::max_element(routines.begin(), routines.end(), [](auto a, auto b) { return a.second < b.second; });
  return most == routines.end() ? std::nullopt : std::optional(most->first);
}

std::vector<std::uint16_t> label_addresses(const SymbolTable& table) {
  std::vector<std::uint16_t> addresses;
  for (const Symbol& symbol : table.symbols()) {
    const bool may_be_label = symbol.kind == SymbolKind::label || symbol.kind == SymbolKind::unknown;
    if (may_be_label && symbol.value >> 16 == 0)
      addresses.push_back(static_cast<std::uint16_t>(symbol.value));
  }
  return addresses;
}

// `free` is left out: it may be a variable, which must not be taken for code.
bool is_entry(const Name& name) {
  return name.use != Name::Use::number && name.in_family && name.has(kVerbs) && !name.has(kFree);
}

void tell_routines_from_variables(Survey& survey, const StarterOptions& options) {
  const std::optional<Image>& image = survey.image;
  std::vector<std::uint16_t> entries;
  for (const Name& name : survey.names) {
    if (is_entry(name) && options.operations.empty()) entries.push_back(name.value);
  }
  for (const NamedOperation& each : options.operations) {
    const Lookup label = survey.table.find(each.routine);
    entries.push_back(
        static_cast<std::uint16_t>(label ? label.value : parse_number(each.routine).value_or(0)));
  }
  if (image) survey.code = map_code(*image, survey.likely_cpu, entries);
  const bool is_placed = image && !survey.likely_at;
  // ld65 may lay these variables over start-up code.
  const Span bss = survey.c_globals().value_or(Span{});
  const auto is_in_bss = [&](const Name& name) {
    return name.value >= bss.first && name.value < bss.first + bss.size;
  };
  if (survey.is_cc65()) {
    std::erase_if(survey.names, [&](const Name& name) {
      return is_in_bss(name) && survey.code.loaded[name.value] && !last_part(name.text).starts_with('_');
    });
  }
  for (Name& name : survey.names) {
    if (name.use == Name::Use::number || is_in_bss(name)) continue;
    const bool is_code = survey.code.plausible[name.value] && !survey.code.data[name.value];
    if (!is_code && (is_placed || !is_entry(name))) continue;
    // One routine of the family may branch to another; `kill_last` is only a part of one.
    const bool is_part = survey.code.branched_to[name.value] && (name.subjects.empty() || !name.in_family);
    name.use = is_part || name.has(kBranch) ? Name::Use::branch : Name::Use::routine;
  }
}

// A variable ends where the next one or a section begins, or where its section ends.
void measure_extents(Survey& survey) {
  const Span bss = survey.c_globals().value_or(Span{});
  std::set<std::int64_t> edges;
  for (const Name& name : survey.names) {
    if (name.use != Name::Use::number) edges.insert(name.value);
  }
  for (const Symbol& symbol : survey.table.symbols()) {
    const bool is_size = symbol.name.starts_with("l_") || symbol.name.find("SIZE") != std::string::npos ||
                         symbol.name.find("OFFS") != std::string::npos;
    const bool is_overlaid = symbol.value > bss.first && symbol.value < bss.first + bss.size;
    if (symbol.kind == SymbolKind::linker && !is_size && !is_overlaid && symbol.value > 0xFF)
      edges.insert(symbol.value);
  }
  edges.insert(bss.first + bss.size);
  for (Name& name : survey.names) {
    const auto above = edges.upper_bound(name.value);
    if (name.use != Name::Use::number && name.extent == 0 && above != edges.end())
      name.extent = static_cast<std::uint32_t>(*above - name.value);
  }
}

void fit_machine(const StarterOptions& options, ImageFormat format, Survey& survey) {
  survey.machine_name = machine_of(format);
  survey.machine = load_cartridge(options, survey.machine_name, survey.bank);
  if (survey.machine && survey.machine->cpu != survey.cpu) survey.machine.reset();
  if (survey.machine) survey.table = survey.machine->symbols;
  if (format != ImageFormat::nes) return;
  // No part of a .nes has an address until its mapper gives it one.
  if (!survey.machine)
    throw InputError(
        options.image,
        "init runs a .nes only on a 6502 and a mapper that is built in; see 'machine' in banks.md");
  survey.image->segments = {mapped_rom(*survey.machine, kCartridgeEnd)};
}

}  // namespace

bool Survey::is_cc65() const {
  const auto has = [&](std::string_view name) { return table.defines(name); };
  return (has("sp") || has("c_sp")) && (has("sreg") || has("pushax"));
}

bool Survey::is_sdcc() const { return table.defines("s__CODE") && !is_6502(likely_cpu); }

std::optional<Span> Survey::c_globals() const {
  const Lookup first = table.find(is_sdcc() ? "s__DATA" : "__BSS_RUN__");
  const Lookup size = table.find(is_sdcc() ? "l__DATA" : "__BSS_SIZE__");
  if (!first || size.value <= 0 || size.value > 0xFFFF) return std::nullopt;
  return Span{static_cast<std::uint16_t>(first.value), static_cast<std::uint32_t>(size.value)};
}

bool Survey::has_initialised_globals() const {
  return is_sdcc() && table.find("l__INITIALIZER").value > 0 && table.find("_main");
}

std::optional<std::uint16_t> Survey::bank_copy() const {
  const Lookup label = table.find(kBankCopy);
  return machine && label ? std::optional(static_cast<std::uint16_t>(label.value)) : std::nullopt;
}

const Name* Survey::label_at(std::uint16_t address) const {
  const Name* name = owner_of(address);
  return name != nullptr && name->value == address ? name : nullptr;
}

const Name* Survey::owner_of(std::uint16_t address) const {
  const auto merit = [](const Name& name) {
    return std::tuple(name.in_family, name.meanings != 0, name.extent);
  };
  const Name* best = nullptr;
  auto name = std::upper_bound(names.begin(), names.end(), address,
                               [](std::uint16_t value, const Name& each) { return value < each.value; });
  while (name != names.begin() && (best == nullptr || std::prev(name)->value == best->value)) {
    --name;
    if (name->use != Name::Use::number && (best == nullptr || merit(*name) > merit(*best))) best = &*name;
  }
  return best != nullptr && (best->extent == 0 || address < best->value + best->extent) ? best : nullptr;
}

std::string Survey::spell(const Name& name) const {
  const std::string& text = name.text;
  const Lookup lookup = table.find(text);
  if (!lookup || (lookup.value & 0xFFFF) != name.value || printable(text) != text ||
      text.find('`') != std::string::npos) {
    return fmt::format("${:04X}", name.value);
  }
  const bool is_plain =
      lower_case(text).find_first_not_of("abcdefghijklmnopqrstuvwxyz_.0123456789") == std::string::npos &&
      (text[0] < '0' || text[0] > '9');
  return is_plain && !is_among(text, kReservedWords) ? text : "`" + text + "`";
}

std::string Survey::spell_address(std::uint16_t address) const {
  constexpr unsigned kFurthest = 0xFF;
  const Name* name = owner_of(address);
  const unsigned offset = name == nullptr ? 0 : address - name->value;
  if (name == nullptr || offset > kFurthest) return fmt::format("${:04X}", address);
  return offset == 0 ? spell(*name) : fmt::format("{} + {}", spell(*name), offset);
}

std::string Survey::built_in(std::string_view word) const {
  return (table.defines(word) ? "@" : "") + std::string(word);
}

Survey survey_program(const StarterOptions& options, std::optional<Cpu> assumed) {
  Survey survey{.cpu = given_cpu(options.cpu)};
  const std::string bytes = read_bytes(options.image, kImageFileLimit);
  const ImageFormat format = image_format(options.image, bytes);
  survey.is_raw = format == ImageFormat::raw;
  if (format == ImageFormat::game_boy || format == ImageFormat::sega) survey.rom_end = kCartridgeEnd;
  if (!survey.cpu) survey.cpu = cpu_of(format);

  std::vector<SymbolFile> files = read_symbol_files(options, survey.cpu);
  for (const SymbolFile& file : files) {
    if (!survey.cpu) survey.cpu = cpu_of(file);
  }
  if (!survey.cpu) survey.cpu = assumed;
  // ACME and 64tass write `name = value`, and so may anyone.
  const bool may_be_6502 = !files.empty() && files.front().format == "assignments";
  survey.likely_cpu = survey.cpu.value_or(may_be_6502 ? Cpu::mos6502 : Cpu::z80);
  survey.table = SymbolTable(files);
  survey.names = names_of(survey);
  mark_family(survey.names);
  if (format == ImageFormat::game_boy) {
    survey.bank = bank_of_routines(survey.names, options);
    survey.table = SymbolTable(std::move(files), survey.bank.value_or(1));
    std::erase_if(survey.names,
                  [&](const Name& name) { return name.bank && name.bank != survey.bank.value_or(1); });
  }

  if (survey.is_raw && !options.at) {
    read_image(options.image, bytes, {.at = 0});  // refuses what fits nowhere
    survey.likely_at = likely_origin(bytes, survey.likely_cpu, label_addresses(survey.table));
  }
  if (!survey.is_raw || options.at || survey.likely_at) {
    survey.image =
        read_image(options.image, bytes, {options.at ? options.at : survey.likely_at, survey.bank});
  }
  fit_machine(options, format, survey);
  tell_routines_from_variables(survey, options);
  measure_extents(survey);
  if (options.cpu.empty() && survey.cpu && survey.code.needs && !survey.machine)
    survey.cpu = survey.code.needs;
  return survey;
}

}  // namespace listcheck::detail::starter
