// The containers of the ZX Spectrum and the Spectrum Next.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "machine/image/canvas.hpp"

namespace listcheck::detail {

// Loads each CODE block at the address in its header.
void load_tap(const std::string& file, std::string_view bytes, Canvas& canvas);

// Banks 5 and 2 are mapped in, and at $C000 `bank` or else the file's own choice.
WholeImage read_nex(const std::string& file, std::string_view bytes, std::optional<std::uint32_t> bank);
WholeImage read_sna(const std::string& file, std::string_view bytes, std::optional<std::uint32_t> bank);

inline constexpr std::size_t kSnaHeaderSize = 27;

}  // namespace listcheck::detail
