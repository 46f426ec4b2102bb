#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "machine/descriptor/machine_file.hpp"
#include "machine/descriptor/reading.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace listcheck::detail {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMostFiles = 64;

// TOML has read the "\n" of "build\new.prg" as a line end.
std::string with_slashes(std::string_view written) {
  constexpr std::string_view kEscaped = "\b\t\n\f\r", kLetters = "btnfr";
  std::string path;
  for (const char c : written) {
    const std::size_t escape = kEscaped.find(c);
    path += c == '\\' || escape != std::string_view::npos ? '/' : c;
    if (escape != std::string_view::npos) path += kLetters[escape];
  }
  return path;
}

// The path that a file system which ignores letter case would have found.
fs::path in_any_case(fs::path found, const fs::path& wanted) {
  for (const fs::path& part : wanted) {
    fs::path next = found / part;
    std::error_code error;
    if (!fs::exists(next, error)) {
      for (fs::directory_iterator file(found.empty() ? "." : found, error), end; file != end;
           file.increment(error)) {
        if (same_ignoring_case(file->path().filename().native(), part.native()))
          next = found / file->path().filename();
      }
    }
    found = next;
  }
  return found;
}

// What the kind of an image says of the machine's ROM.
void note_rom(const std::string& path, const Image& image, Descriptor& descriptor) {
  constexpr std::uint16_t kSpectrumRomEnd = 0x4000, kCartridgeEnd = 0x8000;
  MemoryMap& memory = descriptor.memory;
  const std::string extension = lower_case(fs::path(path).extension().native());
  const bool is_sega = (extension == ".sms" || extension == ".gg" || extension == ".sg") &&
                       (image.format == ImageFormat::sega || image.format == ImageFormat::raw) &&
                       image.segments.front().address < kCartridgeEnd;
  if (image.format == ImageFormat::game_boy || is_sega) memory.cartridge = {{0, kCartridgeEnd - 1}};
  if (image.format == ImageFormat::tap || image.format == ImageFormat::nex ||
      image.format == ImageFormat::sna)
    memory.usual_rom_end = kSpectrumRomEnd;
  if (descriptor.cpu == Cpu::sm83) memory.usual_rom_end = kCartridgeEnd;
}

struct File {
  std::string path;
  std::string bytes;
};

class ProgramReader {
 public:
  ProgramReader(const Table& top, const FileSource& files, Descriptor& descriptor)
      : top_(top), files_(files), descriptor_(descriptor) {}

  void read() {
    const TomlEntry& images = top_.require("image", "the program's file, such as image = \"game.prg\"");
    if (items_of(&images).empty()) fail(images, "'image' names no file");
    read_cpu_and_machine();
    for_each_file(top_.find("symbols"), &ProgramReader::read_symbol_file);
    if (const TomlEntry* bank = Table(top_.find("memory"), kMemoryKeys).find("bank")) {
      bank_ = static_cast<std::uint32_t>(early_names(*bank).number_in(*bank, 0, kLastBank));
    }
    for_each_file(&images, &ProgramReader::read_image_file);
    if (machine_) build_machine(images);
    check_overlaps(images);
    descriptor_.symbols = SymbolTable(std::move(symbol_files_), machine_       ? std::nullopt
                                                                : mapped_bank_ ? mapped_bank_
                                                                               : bank_);
    if (machine_) assign_banks();
  }

 private:
  void read_cpu_and_machine() {
    const TomlEntry* machine = top_.find("machine");
    if (machine != nullptr) {
      try {
        if (text_of(*machine).find_first_of("./\\") == std::string::npos) {
          machine_.emplace(machine->text);
        } else {
          const File file = open(*machine, kDescriptorLimit);
          machine_.emplace(file.path, file.bytes);
        }
      } catch (const InputError& error) {
        fail(*machine, error.what());
      }
      descriptor_.cpu = machine_->cpu();
    }
    const TomlEntry* cpu = machine != nullptr ? top_.find("cpu") : &top_.require("cpu", kCpuChoices);
    if (cpu != nullptr) descriptor_.cpu = static_cast<Cpu>(choice_of(*cpu, kCpuNames));
    if (machine != nullptr && descriptor_.cpu != machine_->cpu()) {
      fail(*cpu, fmt::format("the machine {} has a {}, not a {}; leave 'cpu' out", in_quotes(machine->text),
                             name_of(machine_->cpu()), name_of(descriptor_.cpu)));
    }
  }

  void build_machine(const TomlEntry& images) {
    Hardware& hardware = descriptor_.hardware;
    try {
      hardware = machine_->build(descriptor_.images);
    } catch (const InputError& error) {
      fail(top_.find("machine") != nullptr ? *top_.find("machine") : images, error.what());
    }
    bool takes_bank = false;
    for (std::size_t index = 0; index < descriptor_.images.size(); ++index) {
      check_image_fits(descriptor_.images[index], items_of(&images)[index], hardware);
      map_as_image_says(descriptor_.images[index], hardware);
      takes_bank |= !descriptor_.images[index].whole.mapped.empty();
    }
    if (!takes_bank)
      Table(top_.find("memory"), kMemoryKeys)
          .forbid(
              {"bank"},
              "chooses among the banks of a cartridge or a snapshot; give an image or a call its own 'bank'");
    descriptor_.resting = hardware.space.at_power_on();
  }

  void assign_banks() {
    // Where a format does not tell labels from constants, a small number is more likely an offset.
    constexpr std::int64_t kLeastAddress = 0x400;
    descriptor_.symbols.assign_banks([this](const Symbol& symbol) -> std::optional<std::uint32_t> {
      const bool is_number =
          symbol.kind != SymbolKind::label && symbol.paging.page == 0U && symbol.value < kLeastAddress;
      if (is_number || symbol.value < 0 || symbol.value > 0xFFFF) return std::nullopt;
      return bank_of(symbol.value, symbol.paging, descriptor_.hardware.space);
    });
  }

  void check_overlaps(const TomlEntry& images) const {
    const AddressSpace& space = descriptor_.hardware.space;
    constexpr std::int16_t kEmpty = -1;
    std::vector<std::int16_t> loaded(space.cells(), kEmpty);
    for (std::size_t index = 0; index < descriptor_.images.size(); ++index) {
      for_each_loaded(descriptor_.images[index], space, [&](Physical cell, std::uint8_t byte) {
        const std::int16_t before = std::exchange(loaded[index_of(cell)], byte);
        const Banks* banks = machine_ ? space.memory_of(cell) : nullptr;
        const bool is_lost = banks != nullptr && banks->kind == Banks::Kind::nothing;
        if (!is_lost && (before == kEmpty || before == byte)) return;
        const Location at = space.locate(cell);
        const std::string bank = space.bank_name(at);
        fail(items_of(&images)[index],
             fmt::format("{} {} ${:04X}{}", printable(paths_[index]),
                         is_lost      ? "loads where the machine has no memory, at"
                         : index == 0 ? "overlaps itself through a mirror, and differs at"
                                      : "overlaps an earlier image, and they differ at",
                         at.address(), bank.empty() ? "" : " in " + bank));
      });
    }
  }

  void for_each_file(const TomlEntry* entry, void (ProgramReader::*read_one)(const TomlEntry&)) {
    if (items_of(entry).size() > kMostFiles) fail_past_limit(*entry, "files", kMostFiles);
    for (const TomlEntry& item : items_of(entry)) {
      try {
        (this->*read_one)(item);
      } catch (const InputError& error) {
        fail(item, error.what());
      }
    }
  }

  File open(const TomlEntry& entry, std::size_t limit) const {
    const fs::path written = with_slashes(text_of(entry));
    if (written.empty() || written.native().find('\0') != std::string::npos) {
      fail(entry, in_quotes(entry.text) + " is no file's name");
    }
    const fs::path folder = fs::path(descriptor_.file).parent_path();
    const std::string path = folder / written;
    try {
      return {path, files_(path, limit)};
    } catch (const InputError& error) {
      const std::string other = in_any_case(folder, written);
      if (other == path) fail(entry, printable(error.what()));
      return {other, files_(other, limit)};
    }
  }

  // `bank` and `at` come before the images, which say whose labels are in reach.
  Names& early_names(const TomlEntry& user) {
    if (!all_banks_ && user.kind != TomlEntry::Kind::integer) all_banks_.emplace(symbol_files_);
    return early_names_.emplace(descriptor_.cpu, all_banks_ ? *all_banks_ : descriptor_.symbols,
                                top_.find("constants"));
  }

  void read_symbol_file(const TomlEntry& entry) {
    const Table table(entry.kind == TomlEntry::Kind::table ? &entry : nullptr, kSymbolsKeys);
    SymbolOptions options{.cpu = descriptor_.cpu, .has_machine = machine_.has_value()};
    if (const TomlEntry* format = table.find("format")) options.format = text_of(*format);
    const File file = open(table ? table.require("file", "its path") : entry, kSymbolFileLimit);
    symbol_files_.push_back(read_symbols(file.path, file.bytes, options));
  }

  std::string_view part_of(const Table& table, const File& file) {
    std::string_view bytes = file.bytes;
    for (const bool is_offset : {true, false}) {
      const TomlEntry* entry = table.find(is_offset ? "offset" : "length");
      if (entry == nullptr) continue;
      const auto number =
          static_cast<std::size_t>(early_names(*entry).number_in(*entry, is_offset ? 0 : 1, kImageFileLimit));
      if (number + (is_offset ? 1 : 0) > bytes.size())
        fail(*entry, fmt::format("{} leads past the end of {}, which has {}", in_quotes(entry->key),
                                 printable(file.path), counted(file.bytes.size(), "byte")));
      bytes = is_offset ? bytes.substr(number) : bytes.substr(0, number);
    }
    return bytes;
  }

  void read_image_file(const TomlEntry& entry) {
    const Table table(entry.kind == TomlEntry::Kind::table ? &entry : nullptr, kImageKeys);
    ImageOptions options{.bank = bank_};
    if (const TomlEntry* at = table.find("at")) options.at = early_names(*at).address(*at, scalar_of(*at));
    if (!machine_) table.forbid({"bank"}, "of an image needs a 'machine' at the top");
    if (const TomlEntry* bank = table.find("bank"))
      options.into = early_names(*bank).number_in(*bank, 0, 0xFFFF);
    const File file = open(table ? table.require("file", "its path") : entry, kImageFileLimit);
    const std::string_view bytes = part_of(table, file);
    // A part of a file is raw bytes, whatever the file is called.
    const bool is_part = table.find("offset") != nullptr || table.find("length") != nullptr;
    options.is_raw = is_part && options.at;
    options.is_whole = machine_.has_value();
    if (machine_) options.raw_means = machine_->raw_means();
    Image& image = descriptor_.images.emplace_back(read_image(file.path, bytes, options));
    paths_.push_back(file.path);
    if (is_part) image.origin.reset();
    // No part of a .nes makes sense without the rest.
    if (!machine_ && image.format == ImageFormat::nes) {
      if (descriptor_.cpu != Cpu::mos6502) fail(entry, "a .nes is for machine = \"nes\", which has a 6502");
      machine_.emplace("nes");
    }
    if (!machine_) note_rom(file.path, image, descriptor_);
    if (image.bank) mapped_bank_ = image.bank;
  }

  const Table& top_;
  const FileSource& files_;
  Descriptor& descriptor_;
  std::vector<SymbolFile> symbol_files_;
  std::optional<SymbolTable> all_banks_;
  std::optional<Names> early_names_;
  std::optional<std::uint32_t> bank_, mapped_bank_;
  std::optional<MachineFile> machine_;
  std::vector<std::string> paths_;  // beside the images
};

}  // namespace

void read_program(const Table& top, const FileSource& files, Descriptor& descriptor) {
  ProgramReader(top, files, descriptor).read();
}

}  // namespace listcheck::detail
