#pragma once

#include "report/drawing/painter.hpp"

namespace listcheck::detail {

// Draws a sequence or a table as one grid: as it was, as it should be, and as it is.
std::unique_ptr<StepPainter> make_value_painter(Checker& checker, std::size_t width);

}  // namespace listcheck::detail
