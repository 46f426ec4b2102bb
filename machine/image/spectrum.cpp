#include "machine/image/spectrum.hpp"

#include <fmt/core.h>

#include "machine/image/bytes.hpp"
#include "support/errors.hpp"

namespace listcheck::detail {
namespace {

constexpr const char* kUseRaw = "give the raw binary and its address instead";
constexpr std::uint32_t kSpectrumBankSize = 0x4000;

void add_bank(WholeImage& image, std::size_t bank, std::string_view content) {
  image.parts.push_back(
      {static_cast<std::uint32_t>(bank * kSpectrumBankSize), {content.begin(), content.end()}});
}

std::vector<WholeImage::Mapped> mapped_with(std::uint32_t top) {
  return {{{0x4000, 0x7FFF}, 5 * kSpectrumBankSize},
          {{0x8000, 0xBFFF}, 2 * kSpectrumBankSize},
          {{0xC000, 0xFFFF}, top * kSpectrumBankSize}};
}

// Removes a block from the tape and gives its flag and data.
std::string_view take_block(const std::string& file, std::string_view& tape, std::size_t number) {
  const std::size_t size = little_endian(tape, 0, 2);
  if (size < 2 || size + 2 > tape.size()) {
    throw InputError(
        file, fmt::format("block {} is cut short, or this is no ZX Spectrum tape; {}", number, kUseRaw));
  }
  const std::string_view block = tape.substr(2, size);
  tape.remove_prefix(size + 2);
  char parity = 0;
  for (const char byte : block) parity ^= byte;
  if (parity != 0) throw InputError(file, fmt::format("block {} has a bad checksum", number));
  return block.substr(0, size - 1);
}

// The bytes of a .nex file's palette and loading screens.
std::size_t size_of_screens(std::uint64_t flags) {
  constexpr std::size_t kScreens[] = {49152, 6912, 12288, 12288, 12288};
  constexpr unsigned kLayer2OrLoRes = 0b101, kNoPalette = 0x80, kPalette = 512;
  std::size_t size = (flags & kLayer2OrLoRes) != 0 && (flags & kNoPalette) == 0 ? kPalette : 0;
  for (const std::size_t screen : kScreens) {
    if ((flags & 1) != 0) size += screen;
    flags >>= 1;
  }
  return size;
}

}  // namespace

void load_tap(const std::string& file, std::string_view bytes, Canvas& canvas) {
  constexpr std::size_t kHeaderSize = 18, kTypeAt = 1, kLengthAt = 12, kAddressAt = 14;
  constexpr char kCode = 3;
  std::string_view header;
  bool has_code = false;
  for (std::size_t number = 1; !bytes.empty(); ++number) {
    const std::string_view block = take_block(file, bytes, number);
    if (block.size() == kHeaderSize && block[0] == 0) {
      header = block;
      continue;
    }
    if (header.empty() || little_endian(header, kLengthAt, 2) != block.size() - 1) {
      throw InputError(file, fmt::format("no header says where block {} loads; {}", number, kUseRaw));
    }
    if (header[kTypeAt] == kCode) {
      canvas.put(little_endian(header, kAddressAt, 2), block.substr(1));
      has_code = true;
    }
    header = {};
  }
  if (!has_code) throw InputError(file, fmt::format("the tape has no CODE block; {}", kUseRaw));
}

WholeImage read_nex(const std::string& file, std::string_view bytes, std::optional<std::uint32_t> bank) {
  constexpr std::size_t kHeaderSize = 512, kScreensAt = 10, kPresentAt = 18, kEntryBankAt = 139;
  constexpr std::size_t kBanks = 112;
  constexpr std::size_t kFirstBanks[] = {5, 2, 0, 1, 3, 4};
  if (bytes.size() < kHeaderSize || !bytes.starts_with("NextV1.") || bytes[7] < '0' || bytes[7] > '2') {
    throw InputError(file, fmt::format("this is no .nex file of version 1.0 to 1.2; {}", kUseRaw));
  }
  const std::size_t top = bank.value_or(little_endian(bytes, kEntryBankAt, 1));
  if (bank && (top >= kBanks || bytes[kPresentAt + top] == 0)) {
    throw InputError(file, fmt::format("the file holds no bank {}", top));
  }
  WholeImage image{.mapped = mapped_with(top)};
  std::size_t offset = kHeaderSize + size_of_screens(little_endian(bytes, kScreensAt, 1));
  for (std::size_t place = 0; place < kBanks; ++place) {
    const std::size_t stored = place < std::size(kFirstBanks) ? kFirstBanks[place] : place;
    if (bytes[kPresentAt + stored] == 0) continue;
    if (offset + kSpectrumBankSize > bytes.size())
      throw InputError(file, fmt::format("bank {} is cut short", stored));
    add_bank(image, stored, bytes.substr(offset, kSpectrumBankSize));
    offset += kSpectrumBankSize;
  }
  return image;
}

// The registers and the 48 KiB that are mapped in. A 128's goes on with PC, port $7FFD, a flag and the other
// banks.
WholeImage read_sna(const std::string& file, std::string_view bytes, std::optional<std::uint32_t> bank) {
  constexpr std::size_t kSizeOf48 = kSnaHeaderSize + std::size_t{3} * kSpectrumBankSize,
                        kPortAt = kSizeOf48 + 2, kRestAt = kSizeOf48 + 4;
  constexpr std::uint32_t kBanks = 8;
  const bool is_128 = bytes.size() > kSizeOf48;
  const auto port = static_cast<std::uint8_t>(little_endian(bytes, kPortAt, 1));
  const std::uint32_t top = port % kBanks;
  const std::size_t size =
      is_128 ? kRestAt + std::size_t{top == 2 || top == 5 ? 6U : 5U} * kSpectrumBankSize : kSizeOf48;
  if (bytes.size() != size) {
    throw InputError(file, fmt::format("the snapshot {}: that of a {} has {} bytes, and this {}",
                                       bytes.size() < size ? "is cut short" : "is too long",
                                       is_128 ? "Spectrum 128" : "Spectrum 48", size, bytes.size()));
  }
  if (bank && (is_128 ? *bank >= kBanks : *bank != top))
    throw InputError(file, fmt::format("the file holds no bank {}", *bank));

  WholeImage image{.mapped = mapped_with(bank.value_or(top))};
  if (is_128) image.port_7ffd = (port & ~(kBanks - 1)) | bank.value_or(top);
  std::size_t offset = kSnaHeaderSize;
  for (const std::uint32_t stored : {5U, 2U, top}) {
    if (offset < kSizeOf48 - kSpectrumBankSize || (top != 5 && top != 2))
      add_bank(image, stored, bytes.substr(offset, kSpectrumBankSize));
    offset += kSpectrumBankSize;
  }
  offset = kRestAt;
  for (std::uint32_t stored = 0; is_128 && stored < kBanks; ++stored) {
    if (stored == 5 || stored == 2 || stored == top) continue;
    add_bank(image, stored, bytes.substr(offset, kSpectrumBankSize));
    offset += kSpectrumBankSize;
  }
  return image;
}

}  // namespace listcheck::detail
