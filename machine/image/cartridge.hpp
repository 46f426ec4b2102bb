// The cartridges of the Game Boy, the NES and the Master System. Each function throws InputError.
#pragma once

#include <string>
#include <string_view>

#include "machine/image/image.hpp"

namespace listcheck::detail {

WholeImage read_game_boy(const std::string& file, std::string_view bytes, const ImageOptions& options);
WholeImage read_nes(const std::string& file, std::string_view bytes, const ImageOptions& options);
WholeImage read_sega(const std::string& file, std::string_view bytes, const ImageOptions& options);

// "MBC2", or nothing.
std::string_view mapper_name(ImageFormat format, std::uint32_t mapper);

}  // namespace listcheck::detail
