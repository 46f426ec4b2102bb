// Programs for Atari's and Apple's computers, whose headers say where their pieces load.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace listcheck::detail {

struct Piece {
  std::uint16_t address = 0;
  std::size_t offset = 0;  // in the file
  std::size_t size = 0;
};

inline constexpr std::string_view kAppleSingleMagic{"\0\5\x16\0", 4};

// In the order of loading. None, unless the whole file is well formed.
std::vector<Piece> pieces_of_xex(std::string_view bytes);
std::vector<Piece> pieces_of_apple_single(std::string_view bytes);

}  // namespace listcheck::detail
