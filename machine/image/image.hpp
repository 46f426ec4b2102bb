// Turns the bytes of a program file into what the CPU sees. Nothing here touches the disk.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "support/files.hpp"

namespace listcheck::detail {

// Twice the largest Game Boy cartridge.
inline constexpr std::size_t kImageFileLimit = 16 * kMebibyte;

enum class ImageFormat : std::uint8_t { raw, prg, intel_hex, game_boy, tap, nex, sim65 };

// Never empty, and never past $FFFF.
struct Segment {
  std::uint16_t address = 0;
  std::vector<std::uint8_t> bytes;
};

struct ImageOptions {
  std::optional<std::uint16_t> at;    // where a raw image goes; a file with its own address must agree
  std::optional<std::uint32_t> bank;  // at $4000 for a cartridge (by default 1), at $C000 for a .nex
};

struct Image {
  ImageFormat format = ImageFormat::raw;
  std::vector<Segment> segments;      // at least one; sorted, and without overlap
  std::optional<std::uint32_t> bank;  // for a cartridge, the bank that is mapped in: give it to SymbolTable
};

// Decided by the extension, in any letter case, and by the content. Throws InputError for a file that is no
// image, such as an object file.
ImageFormat image_format(const std::string& file, std::string_view bytes);

// Throws InputError, which names `file`.
Image read_image(const std::string& file, std::string_view bytes, const ImageOptions& options = {});

}  // namespace listcheck::detail
