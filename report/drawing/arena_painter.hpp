#pragma once

#include "report/drawing/painter.hpp"

namespace listcheck::detail {

// Draws the blocks that an allocator has handed out, and marks an overlap, a gap that was refused, or a
// damaged byte. A block has the name that `steps` give it.
std::unique_ptr<StepPainter> make_arena_painter(Checker& checker, std::span<const Step> steps,
                                                DrawingWidths widths);

}  // namespace listcheck::detail
