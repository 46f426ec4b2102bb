// Turns the bytes of a program file into what the CPU sees. Nothing here touches the disk.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "machine/hardware/physical.hpp"
#include "support/files.hpp"

namespace listcheck::detail {

// Twice the largest Game Boy cartridge.
inline constexpr std::size_t kImageFileLimit = 16 * kMebibyte;

enum class ImageFormat : std::uint8_t {
  raw,
  prg,
  intel_hex,
  game_boy,
  tap,
  nex,
  sim65,
  nes,
  sega,
  sna,
  xex,
  apple_single,
};

// Never empty. Without a bank it ends by $FFFF; with one, it runs on from the end of that into the next.
struct Segment {
  std::uint16_t address = 0;
  std::vector<std::uint8_t> bytes;
  std::optional<std::uint32_t> bank;
};

// All the banks of a cartridge or a snapshot, as stretches of the one ROM or RAM that they make up.
struct WholeImage {
  struct Part {
    std::uint32_t offset = 0;
    std::vector<std::uint8_t> bytes;
  };
  // What the file, or the descriptor's `bank`, has mapped in.
  struct Mapped {
    Range range;
    std::uint32_t offset = 0;
  };

  std::vector<Part> parts;
  std::vector<Mapped> mapped;
  std::optional<std::uint32_t> mapper;  // the header's number for it
  std::uint32_t ram_size = 0;           // on the cartridge
  std::optional<std::uint8_t> port_7ffd;
};

struct ImageOptions {
  std::optional<std::uint16_t> at;  // where a raw image goes; a file with its own address must agree
  // Of a cartridge or a snapshot, in its one window that most programs switch.
  std::optional<std::uint32_t> bank;
  bool is_raw = false;                // whatever its name and content
  bool is_whole = false;              // there is a machine to hold all its banks
  std::optional<std::uint32_t> into;  // the bank that the file is loaded into
  std::string_view raw_means;         // the kind of image that the machine takes a raw file of all banks for
};

struct Image {
  ImageFormat format = ImageFormat::raw;
  std::vector<Segment> segments;      // sorted and without overlap; at least one, unless `whole` has parts
  std::optional<std::uint32_t> bank;  // of a Game Boy cartridge that is mapped in, for SymbolTable
  WholeImage whole;                   // `parts` only if the options ask for them
  std::string name;                   // of its file, without the folders
  std::size_t file_size = 0;
  std::optional<std::int64_t> origin;  // where the file's first byte would lie, if it loads in one piece
};

// Decided by the extension, in any letter case, and by the content. Throws InputError for a file that is no
// image, such as an object file.
ImageFormat image_format(const std::string& file, std::string_view bytes);

// "gb", "nes", "sms", "nex" or "sna" for a format with banks, and otherwise "raw".
std::string_view kind_of(ImageFormat format);

// Throws InputError, which names `file`.
Image read_image(const std::string& file, std::string_view bytes, const ImageOptions& options = {});

}  // namespace listcheck::detail
