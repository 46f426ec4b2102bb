#include "machine/image/image.hpp"

#include <fmt/core.h>

#include "machine/image/bytes.hpp"
#include "machine/image/canvas.hpp"
#include "machine/image/intel_hex.hpp"
#include "machine/image/spectrum.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace listcheck::detail {
namespace {

using namespace std::string_view_literals;

struct Extension {
  std::string_view ending;
  ImageFormat format;
};

constexpr Extension kExtensions[] = {
    {".prg", ImageFormat::prg},        {".hex", ImageFormat::intel_hex}, {".ihx", ImageFormat::intel_hex},
    {".ihex", ImageFormat::intel_hex}, {".gb", ImageFormat::game_boy},   {".gbc", ImageFormat::game_boy},
    {".sgb", ImageFormat::game_boy},   {".tap", ImageFormat::tap},       {".nex", ImageFormat::nex},
};

// Files that would load as raw bytes, each byte at the wrong address.
struct Foreign {
  std::string_view magic;
  std::string_view advice;
};

constexpr Foreign kForeign[] = {
    {"Uzna\x11\0"sv, "a ca65 object file; link it with ld65"},
    {"RGB9"sv, "an RGBDS object file; link it with rgblink"},
    {"Z80RMF"sv, "a z88dk object file; link it with `z80asm -b`"},
    {"\1\0o65"sv, "a relocatable o65 file; assemble it for a fixed address"},
    {"NES\x1A"sv,
     "an iNES file; cut out the program bank after its 16-byte header, and give that and its address"},
    {"ZXTape!"sv, "a .tzx tape; give a .tap, or the raw binary and its address"},
    {"C64-TAPE-RAW"sv, "a Commodore tape; give the .prg"},
    {"C64 CARTRIDGE"sv, "a .crt cartridge; give the raw bank and its address"},
};

void refuse_foreign(const std::string& file, std::string_view bytes) {
  if (is_elf(bytes) || is_z80_coff(bytes)) {
    throw InputError(file, fmt::format("this is {} file, not an image; make one with `objcopy -O ihex`",
                                       is_elf(bytes) ? "an ELF" : "a COFF"));
  }
  for (const Foreign& foreign : kForeign) {
    if (bytes.starts_with(foreign.magic)) throw InputError(file, fmt::format("this is {}", foreign.advice));
  }
}

void load_prg(const std::string& file, std::string_view bytes, Canvas& canvas) {
  if (bytes.size() <= 2)
    throw InputError(file, "a .prg holds a 2-byte load address and then the program; this one is too short");
  canvas.put(little_endian(bytes, 0, 2), bytes.substr(2));
}

void load_sim65(const std::string& file, std::string_view bytes, Canvas& canvas) {
  constexpr std::size_t kHeaderSize = 12, kVersionAt = 5, kAddressAt = 8;
  if (bytes.size() < kHeaderSize || bytes[kVersionAt] != 2) {
    throw InputError(file,
                     "this is no sim65 program of version 2; give the raw binary and its address instead");
  }
  canvas.put(little_endian(bytes, kAddressAt, 2), bytes.substr(kHeaderSize));
}

// Gives the bank that it put at $4000.
std::uint32_t load_cartridge(const std::string& file, std::string_view bytes,
                             std::optional<std::uint32_t> bank, Canvas& canvas) {
  constexpr std::size_t kBankSize = 0x4000;
  const std::size_t banks = (bytes.size() + kBankSize - 1) / kBankSize;
  if (bank && *bank >= banks) {
    throw InputError(file, fmt::format("there is no bank {}: the cartridge's last is {}", *bank, banks - 1));
  }
  const std::uint32_t mapped = bank.value_or(1);
  canvas.put(0, bytes.substr(0, kBankSize));
  if (mapped < banks) canvas.put(kBankSize, bytes.substr(mapped * kBankSize, kBankSize));
  return mapped;
}

void load_raw(const std::string& file, std::string_view bytes, std::optional<std::uint16_t> at,
              Canvas& canvas) {
  if (!at) {
    throw InputError(file,
                     "a raw image does not say where it loads; give its address, as in "
                     "image = { file = \"game.bin\", at = 0x8000 }");
  }
  canvas.put(*at, bytes);
}

}  // namespace

ImageFormat image_format(const std::string& file, std::string_view bytes) {
  refuse_foreign(file, bytes);
  if (looks_like_intel_hex(bytes)) return ImageFormat::intel_hex;
  if (bytes.starts_with("sim65")) return ImageFormat::sim65;
  if (bytes.starts_with("NextV1.")) return ImageFormat::nex;
  const std::string name = lower_case(file);
  for (const Extension& extension : kExtensions) {
    if (name.ends_with(extension.ending)) return extension.format;
  }
  return ImageFormat::raw;
}

Image read_image(const std::string& file, std::string_view bytes, const ImageOptions& options) {
  if (bytes.empty()) throw InputError(file, "the image is empty");
  if (bytes.size() > kImageFileLimit) {
    throw InputError(file, fmt::format("an image may have at most {} MiB", kImageFileLimit / kMebibyte));
  }
  Image image{.format = image_format(file, bytes)};
  Canvas canvas(file);
  switch (image.format) {
    case ImageFormat::raw: load_raw(file, bytes, options.at, canvas); break;
    case ImageFormat::prg: load_prg(file, bytes, canvas); break;
    case ImageFormat::intel_hex: load_intel_hex(file, bytes, canvas); break;
    case ImageFormat::game_boy: image.bank = load_cartridge(file, bytes, options.bank, canvas); break;
    case ImageFormat::tap: load_tap(file, bytes, canvas); break;
    case ImageFormat::nex: load_nex(file, bytes, options.bank, canvas); break;
    case ImageFormat::sim65: load_sim65(file, bytes, canvas); break;
  }
  image.segments = canvas.segments();
  if (image.segments.empty()) throw InputError(file, "the image loads no bytes");
  if (const std::uint16_t own = image.segments.front().address; options.at && *options.at != own) {
    throw InputError(file,
                     fmt::format("the file says that it loads at ${:04X}, not at ${:04X}; leave out `at`, "
                                 "or name the file .bin if it is raw",
                                 own, *options.at));
  }
  return image;
}

}  // namespace listcheck::detail
