#pragma once

#include <string>
#include <string_view>

#include "machine/image/canvas.hpp"

namespace listcheck::detail {

bool looks_like_intel_hex(std::string_view bytes);
void load_intel_hex(const std::string& file, std::string_view bytes, Canvas& canvas);

}  // namespace listcheck::detail
