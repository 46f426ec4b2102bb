#include "machine/image/image.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "machine/image/bytes.hpp"
#include "machine/image/canvas.hpp"
#include "machine/image/cartridge.hpp"
#include "machine/image/headers.hpp"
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
    {".nes", ImageFormat::nes},        {".sms", ImageFormat::sega},      {".gg", ImageFormat::sega},
    {".sg", ImageFormat::sega},        {".sna", ImageFormat::sna},       {".xex", ImageFormat::xex},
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

// What a file that loads in one piece has before that.
struct Header {
  std::uint16_t address = 0;
  std::size_t size = 0;
};

Header header_of_prg(const std::string& file, std::string_view bytes) {
  if (bytes.size() <= 2)
    throw InputError(file, "a .prg holds a 2-byte load address and then the program; this one is too short");
  return {static_cast<std::uint16_t>(little_endian(bytes, 0, 2)), 2};
}

Header header_of_sim65(const std::string& file, std::string_view bytes) {
  constexpr std::size_t kHeaderSize = 12, kVersionAt = 5, kAddressAt = 8;
  if (bytes.size() < kHeaderSize || bytes[kVersionAt] != 2) {
    throw InputError(file,
                     "this is no sim65 program of version 2; give the raw binary and its address instead");
  }
  return {static_cast<std::uint16_t>(little_endian(bytes, kAddressAt, 2)), kHeaderSize};
}

Header header_of_raw(const std::string& file, std::optional<std::uint16_t> at) {
  if (at) return {*at, 0};
  throw InputError(file,
                   "a raw image does not say where it loads; give its address, as in "
                   "image = { file = \"game.bin\", at = 0x8000 }");
}

std::vector<Piece> pieces_of(ImageFormat format, std::string_view bytes) {
  return format == ImageFormat::xex ? pieces_of_xex(bytes) : pieces_of_apple_single(bytes);
}

// A file with `at` is raw bytes if that address allows for its header, or if it has none to tell otherwise.
bool is_meant_raw(ImageFormat format, std::string_view bytes, const ImageOptions& options) {
  if (!options.at) return false;
  const std::size_t at = *options.at;
  switch (format) {
    case ImageFormat::sega:
      return at != 0 || options.into ||
             (!options.is_whole && options.bank.value_or(0) < 2 && bytes.size() <= kAddresses);
    case ImageFormat::game_boy: return options.into.has_value();
    case ImageFormat::nes: return !bytes.starts_with("NES\x1A");
    case ImageFormat::sna: return at + kSnaHeaderSize == 0x4000 || bytes.size() < 0xC000;
    case ImageFormat::xex:
    case ImageFormat::apple_single: {
      const std::vector<Piece> pieces = pieces_of(format, bytes);
      return pieces.empty() || std::any_of(pieces.begin(), pieces.end(), [at](const Piece& piece) {
               return at + piece.offset == piece.address;
             });
    }
    default: return false;
  }
}

class ImageReader {
 public:
  ImageReader(const std::string& file, std::string_view bytes, const ImageOptions& options)
      : file_(file), bytes_(bytes), options_(options), canvas_(file, options.is_whole) {}

  Image read() {
    image_ = {.format = options_.is_raw ? ImageFormat::raw : image_format(file_, bytes_),
              .name = std::filesystem::path(file_).filename(),
              .file_size = bytes_.size()};
    if (is_meant_raw(image_.format, bytes_, options_)) image_.format = ImageFormat::raw;
    is_bare_cartridge() ? load_bare_cartridge() : load();
    if (image_.segments.empty()) image_.segments = canvas_.segments();
    if (image_.segments.empty() && image_.whole.parts.empty())
      throw InputError(file_, "the image loads no bytes");
    for (Segment& segment : image_.segments) segment.bank = segment.bank ? segment.bank : options_.into;
    check_address();
    return std::move(image_);
  }

 private:
  bool is_bare_cartridge() const {
    constexpr std::size_t kLargestUnbanked = 0x8000;
    return image_.format == ImageFormat::raw && !options_.raw_means.empty() && !options_.into &&
           !options_.is_raw && (!options_.at || (*options_.at == 0 && bytes_.size() > kLargestUnbanked));
  }

  void load_bare_cartridge() {
    for (const ImageFormat format : {ImageFormat::game_boy, ImageFormat::sega}) {
      if (kind_of(format) == options_.raw_means) image_.format = format;
    }
    if (image_.format != ImageFormat::raw) return load();
    image_.whole.parts = {{0, {bytes_.begin(), bytes_.end()}}};
    starts_ = {0};
  }

  void load() {
    switch (image_.format) {
      case ImageFormat::raw: return load(header_of_raw(file_, options_.at));
      case ImageFormat::prg: return load(header_of_prg(file_, bytes_));
      case ImageFormat::sim65: return load(header_of_sim65(file_, bytes_));
      case ImageFormat::intel_hex: return load_intel_hex(file_, bytes_, canvas_);
      case ImageFormat::tap: return load_tap(file_, bytes_, canvas_);
      case ImageFormat::xex:
      case ImageFormat::apple_single: return load(pieces_of(image_.format, bytes_));
      case ImageFormat::game_boy:
        if (!options_.is_whole) image_.bank = options_.bank.value_or(1);
        return load(read_game_boy(file_, bytes_, options_));
      case ImageFormat::nes: return load(read_nes(file_, bytes_, options_));
      case ImageFormat::sega: return load(read_sega(file_, bytes_, options_));
      case ImageFormat::nex: return load(read_nex(file_, bytes_, options_.bank));
      case ImageFormat::sna: return load(read_sna(file_, bytes_, options_.bank));
    }
  }

  void load(Header header) {
    const std::string_view program = bytes_.substr(header.size);
    image_.origin = header.address - static_cast<std::int64_t>(header.size);
    if (!options_.into || program.empty()) return canvas_.put(header.address, program);
    image_.segments.push_back({header.address, {program.begin(), program.end()}});
  }

  void load(const std::vector<Piece>& pieces) {
    if (pieces.empty()) {
      throw InputError(file_,
                       image_.format == ImageFormat::xex
                           ? "the file is cut short, or is no Atari program of pieces that follow $FFFF"
                           : "the AppleSingle file is cut short, or lacks a program or its load address");
    }
    for (const Piece& piece : pieces) {
      canvas_.cover(piece.address, bytes_.substr(piece.offset, piece.size));
      starts_.push_back(piece.address);
    }
  }

  // Without a machine, only what is mapped in.
  void load(WholeImage whole) {
    if (options_.into)
      throw InputError(file_,
                       "the file has banks of its own; leave out 'bank', or name the file .bin if it is raw");
    image_.whole = std::move(whole);
    const bool is_nes = image_.format == ImageFormat::nes;
    if (is_nes || !image_.whole.mapped.empty())
      starts_ = {is_nes ? std::uint16_t{0x8000} : image_.whole.mapped.front().range.first};
    if (options_.is_whole || is_nes) return;
    for (const WholeImage::Mapped& mapped : image_.whole.mapped) {
      for (const WholeImage::Part& part : image_.whole.parts) {
        if (mapped.offset < part.offset || mapped.offset - part.offset >= part.bytes.size()) continue;
        const std::string_view all(reinterpret_cast<const char*>(part.bytes.data()), part.bytes.size());
        canvas_.put(mapped.range.first, all.substr(mapped.offset - part.offset, mapped.range.size()));
      }
    }
    image_.whole.parts.clear();
  }

  void check_address() {
    if (!image_.segments.empty()) starts_.push_back(image_.segments.front().address);
    if (!options_.at || std::count(starts_.begin(), starts_.end(), *options_.at) != 0) return;
    throw InputError(file_,
                     fmt::format("the file says that it loads at ${:04X}, not at ${:04X}; leave out `at`, "
                                 "or name the file .bin if it is raw",
                                 starts_.front(), *options_.at));
  }

  const std::string& file_;
  std::string_view bytes_;
  const ImageOptions& options_;
  Canvas canvas_;
  Image image_;
  std::vector<std::uint16_t> starts_;  // what `at` may say
};

}  // namespace

ImageFormat image_format(const std::string& file, std::string_view bytes) {
  refuse_foreign(file, bytes);
  if (looks_like_intel_hex(bytes)) return ImageFormat::intel_hex;
  if (bytes.starts_with("sim65")) return ImageFormat::sim65;
  if (bytes.starts_with("NextV1.")) return ImageFormat::nex;
  if (bytes.starts_with("NES\x1A")) return ImageFormat::nes;
  if (bytes.starts_with(kAppleSingleMagic)) return ImageFormat::apple_single;
  const std::string name = lower_case(file);
  for (const Extension& extension : kExtensions) {
    if (name.ends_with(extension.ending)) return extension.format;
  }
  return pieces_of_xex(bytes).empty() ? ImageFormat::raw : ImageFormat::xex;
}

std::string_view kind_of(ImageFormat format) {
  switch (format) {
    case ImageFormat::game_boy: return "gb";
    case ImageFormat::nes: return "nes";
    case ImageFormat::sega: return "sms";
    case ImageFormat::nex: return "nex";
    case ImageFormat::sna: return "sna";
    default: return "raw";
  }
}

Image read_image(const std::string& file, std::string_view bytes, const ImageOptions& options) {
  if (bytes.empty()) throw InputError(file, "the image is empty");
  if (bytes.size() > kImageFileLimit) {
    throw InputError(file, fmt::format("an image may have at most {} MiB", kImageFileLimit / kMebibyte));
  }
  return ImageReader(file, bytes, options).read();
}

}  // namespace listcheck::detail
