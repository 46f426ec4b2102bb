#pragma once

#include "report/drawing/painter.hpp"

namespace listcheck::detail {

// What leaves room for the captions in 80 columns.
inline constexpr DrawingWidths kTerminalWidths{.grid = 66, .map = 64};

// With ^^^ under what is wrong.
std::string drawing_text(const Drawing& drawing);

}  // namespace listcheck::detail
