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

// Loads banks 5 and 2, and at $C000 `bank` or else the file's entry bank.
void load_nex(const std::string& file, std::string_view bytes, std::optional<std::uint32_t> bank,
              Canvas& canvas);

}  // namespace listcheck::detail
