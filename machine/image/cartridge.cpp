#include "machine/image/cartridge.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "machine/image/bytes.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace listcheck::detail {
namespace {

constexpr std::uint32_t kBankSize = 0x4000;

WholeImage of_rom(std::string_view rom) { return {.parts = {{0, {rom.begin(), rom.end()}}}}; }

void map_bank(const std::string& file, WholeImage& image, std::uint16_t address, std::uint32_t bank) {
  const std::size_t banks = (image.parts.front().bytes.size() + kBankSize - 1) / kBankSize;
  if (bank >= banks)
    throw InputError(file, fmt::format("there is no bank {}: the cartridge's last is {}", bank, banks - 1));
  image.mapped.push_back({{address, static_cast<std::uint16_t>(address + kBankSize - 1)}, bank * kBankSize});
}

[[noreturn]] void refuse_as_cut(const std::string& file, std::uint64_t announced, std::size_t held) {
  throw InputError(file,
                   fmt::format("the cartridge is cut short: its header announces {}, and the file has {}",
                               counted(announced, "byte"), with_commas(held)));
}

void read_game_boy_header(const std::string& file, std::string_view bytes, WholeImage& image) {
  constexpr std::size_t kTypeAt = 0x147, kRomAt = 0x148, kRamAt = 0x149, kChecksumAt = 0x14D,
                        kHeaderEnd = 0x150;
  constexpr std::uint64_t kLargestRom = 8;
  constexpr std::uint32_t kRamSizes[] = {0, 0x800, 0x2000, 0x8000, 0x20000, 0x10000};
  if (bytes.size() < kHeaderEnd)
    throw InputError(file, "the cartridge is cut short: it ends before its header does, at $0150");
  const std::uint64_t rom = little_endian(bytes, kRomAt, 1), ram = little_endian(bytes, kRamAt, 1);
  if (rom > kLargestRom || ram >= std::size(kRamSizes)) {
    throw InputError(file,
                     fmt::format("the header's sizes of ROM and RAM, ${:02X} and ${:02X} at $0148, are no "
                                 "cartridge's; rgbfix or makebin writes a header",
                                 rom, ram));
  }
  image.mapper = little_endian(bytes, kTypeAt, 1);
  image.ram_size = kRamSizes[ram];
  // A linker leaves the header blank, and writes only the banks that are used.
  const bool is_blank = rom == 0 && little_endian(bytes, kChecksumAt, 1) == 0;
  if (const std::uint64_t size = std::uint64_t{2} * kBankSize << rom; bytes.size() < size && !is_blank)
    refuse_as_cut(file, size, bytes.size());
}

}  // namespace

WholeImage read_game_boy(const std::string& file, std::string_view bytes, const ImageOptions& options) {
  WholeImage image = of_rom(bytes);
  if (options.is_whole) read_game_boy_header(file, bytes, image);
  map_bank(file, image, 0, 0);
  if (options.bank || bytes.size() > kBankSize) map_bank(file, image, kBankSize, options.bank.value_or(1));
  return image;
}

WholeImage read_nes(const std::string& file, std::string_view bytes, const ImageOptions& options) {
  constexpr std::size_t kHeaderSize = 16, kTrainerSize = 512, kTileBankSize = 0x2000;
  if (bytes.size() < kHeaderSize || !bytes.starts_with("NES\x1A"))
    throw InputError(file, "this is no iNES file: it lacks the 16-byte header that begins with 'NES'");
  const auto at = [&](std::size_t offset) {
    return static_cast<std::uint32_t>(little_endian(bytes, offset, 1));
  };
  const bool is_version_2 = (at(7) & 0x0C) == 0x08;
  // Old tools wrote their names over the header's second half.
  const bool is_tidy = is_version_2 || little_endian(bytes, 12, 4) == 0;
  const std::uint32_t high = is_version_2 ? at(9) & 0x0F : 0;
  if (high == 0x0F)
    throw InputError(file, "the header gives the program's size as a power of two, which is not read");
  const std::size_t size = std::size_t{high << 8 | at(4)} * kBankSize;
  const std::size_t start = kHeaderSize + ((at(6) & 4) != 0 ? kTrainerSize : 0);
  if (size == 0) throw InputError(file, "the header announces no program ROM");
  // Nothing here reads the tiles, so a file may leave them all out.
  const std::size_t announced = start + size + at(5) * kTileBankSize;
  if (bytes.size() < announced && bytes.size() != start + size) refuse_as_cut(file, announced, bytes.size());

  WholeImage image = of_rom(bytes.substr(start, size));
  image.mapper = at(6) >> 4 | (is_tidy ? at(7) & 0xF0 : 0) | (is_version_2 ? (at(8) & 0x0F) << 8 : 0);
  for (const std::uint32_t shift : {at(10) & 0x0F, at(10) >> 4})
    image.ram_size += is_version_2 && shift != 0 ? 64U << shift : 0;
  if (options.bank) map_bank(file, image, 0x8000, *options.bank);
  return image;
}

WholeImage read_sega(const std::string& file, std::string_view bytes, const ImageOptions& options) {
  constexpr std::size_t kCopierHeader = 512, kSmallestChip = 0x2000, kLargestUnpadded = 0x8000;
  if (bytes.size() % kBankSize == kCopierHeader && bytes.size() > kBankSize)
    bytes.remove_prefix(kCopierHeader);
  if (bytes.size() > kLargestUnpadded && bytes.size() % kSmallestChip != 0) {
    throw InputError(file, fmt::format("the cartridge is cut short: it ends {} into bank {}",
                                       counted(bytes.size() % kBankSize, "byte"), bytes.size() / kBankSize));
  }
  WholeImage image = of_rom(bytes);
  for (std::uint32_t slot = 0; slot < 3; ++slot) {
    const bool is_chosen = slot == 2 && options.bank;
    if (is_chosen || bytes.size() > std::size_t{slot} * kBankSize)
      map_bank(file, image, slot * kBankSize, is_chosen ? *options.bank : slot);
  }
  return image;
}

std::string_view mapper_name(ImageFormat format, std::uint32_t mapper) {
  struct Known {
    ImageFormat format;
    std::uint32_t first, last;
    std::string_view name;
  };
  constexpr ImageFormat kGb = ImageFormat::game_boy, kNes = ImageFormat::nes;
  constexpr Known kKnown[] = {
      {kGb, 0x05, 0x06, "MBC2"},
      {kGb, 0x0B, 0x0D, "MMM01"},
      {kGb, 0x20, 0x20, "MBC6"},
      {kGb, 0x22, 0x22, "MBC7"},
      {kGb, 0xFC, 0xFC, "Pocket Camera"},
      {kGb, 0xFD, 0xFD, "TAMA5"},
      {kGb, 0xFE, 0xFE, "HuC3"},
      {kGb, 0xFF, 0xFF, "HuC1"},
      {kNes, 3, 3, "CNROM"},
      {kNes, 5, 5, "MMC5"},
      {kNes, 7, 7, "AxROM"},
      {kNes, 9, 9, "MMC2"},
      {kNes, 10, 10, "MMC4"},
      {kNes, 30, 30, "UNROM 512"},
      {kNes, 66, 66, "GxROM"},
      {kNes, 69, 69, "FME-7"},
      {kNes, 111, 111, "GTROM"},
  };
  const auto* found = std::find_if(std::begin(kKnown), std::end(kKnown), [&](const Known& each) {
    return each.format == format && mapper >= each.first && mapper <= each.last;
  });
  return found == std::end(kKnown) ? "" : found->name;
}

}  // namespace listcheck::detail
