#pragma once

#include <functional>
#include <memory>

#include "report/drawing/drawing.hpp"

namespace listcheck::detail {

// In characters.
struct DrawingWidths {
  std::size_t grid = 0;
  std::size_t map = 0;
};

// Draws the steps that a checker runs, for one model without nodes.
class StepPainter {
 public:
  virtual ~StepPainter() = default;

  // Keeps the present state, as the one before the next step.
  virtual void remember() = 0;
  // That state alone, for a call that may not come back.
  virtual Drawing draw_before(const Operation& operation, const Request& request) = 0;
  // After that step, or with nothing remembered, after init.
  virtual Drawing draw_after(const StepVerdict& verdict) = 0;
};

// `steps` is the whole trace. Null for a model with nodes.
std::unique_ptr<StepPainter> make_painter(Checker& checker, std::span<const Step> steps,
                                          DrawingWidths widths);

// As draw_last_step does for nodes.
void paint_last_step(StepPainter& painter, Runner& runner, const Failure& failure,
                     const std::function<void(const Drawing&)>& show);

}  // namespace listcheck::detail
