// A drawing as page/drawing.js takes it.
#pragma once

#include "report/drawing/painter.hpp"
#include "report/json_value.hpp"

namespace listcheck::detail {

inline constexpr DrawingWidths kPageWidths{.grid = 76, .map = 256};

Json drawing_json(const Drawing& drawing);

}  // namespace listcheck::detail
