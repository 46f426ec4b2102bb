#include <fmt/core.h>

#include <filesystem>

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
  const bool is_sega = image.format == ImageFormat::raw && image.segments.front().address < kCartridgeEnd &&
                       (extension == ".sms" || extension == ".gg" || extension == ".sg");
  if (image.format == ImageFormat::game_boy || is_sega) memory.cartridge = {{0, kCartridgeEnd - 1}};
  if (image.format == ImageFormat::tap || image.format == ImageFormat::nex)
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
    for_each_file(top_.find("symbols"), &ProgramReader::read_symbol_file);
    if (const TomlEntry* bank = Table(top_.find("memory"), kMemoryKeys).find("bank")) {
      bank_ = static_cast<std::uint32_t>(early_names(*bank).number_in(*bank, 0, kLastBank));
    }
    for_each_file(&images, &ProgramReader::read_image_file);
    descriptor_.symbols = SymbolTable(std::move(symbol_files_), mapped_bank_ ? mapped_bank_ : bank_);
  }

 private:
  void for_each_file(const TomlEntry* entry, void (ProgramReader::*read_one)(const TomlEntry&)) {
    if (items_of(entry).size() > kMostFiles)
      fail(*entry, fmt::format("more files than the limit of {}", kMostFiles));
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
    SymbolOptions options{.cpu = descriptor_.cpu};
    if (const TomlEntry* format = table.find("format")) options.format = text_of(*format);
    const File file = open(table ? table.require("file", "its path") : entry, kSymbolFileLimit);
    symbol_files_.push_back(read_symbols(file.path, file.bytes, options));
  }

  void read_image_file(const TomlEntry& entry) {
    const Table table(entry.kind == TomlEntry::Kind::table ? &entry : nullptr, kImageKeys);
    ImageOptions options{.bank = bank_};
    if (const TomlEntry* at = table.find("at")) options.at = early_names(*at).address(*at, scalar_of(*at));
    const File file = open(table ? table.require("file", "its path") : entry, kImageFileLimit);
    const Image& image = descriptor_.images.emplace_back(read_image(file.path, file.bytes, options));
    note_rom(file.path, image, descriptor_);
    if (image.bank) mapped_bank_ = image.bank;
    for (const Segment& segment : image.segments) {
      std::size_t address = segment.address;
      for (const std::uint8_t byte : segment.bytes) {
        if (loaded_[address].value_or(byte) != byte) {
          fail(entry, fmt::format("{} overlaps an earlier image, and they differ at ${:04X}",
                                  printable(file.path), address));
        }
        loaded_[address++] = byte;
      }
    }
  }

  const Table& top_;
  const FileSource& files_;
  Descriptor& descriptor_;
  std::vector<SymbolFile> symbol_files_;
  std::optional<SymbolTable> all_banks_;
  std::optional<Names> early_names_;
  std::optional<std::uint32_t> bank_, mapped_bank_;
  std::vector<std::optional<std::uint8_t>> loaded_ = std::vector<std::optional<std::uint8_t>>(kAddresses);
};

}  // namespace

void read_program(const Table& top, const FileSource& files, Descriptor& descriptor) {
  ProgramReader(top, files, descriptor).read();
}

}  // namespace listcheck::detail
