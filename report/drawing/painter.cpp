#include "report/drawing/painter.hpp"

#include "props/interrupt/interrupt_check.hpp"
#include "report/drawing/arena_painter.hpp"
#include "report/drawing/value_painter.hpp"
#include "report/picture/interrupt_picture.hpp"

namespace listcheck::detail {

std::unique_ptr<StepPainter> make_painter(Checker& checker, std::span<const Step> steps,
                                          DrawingWidths widths) {
  const SubjectSpec& subject = checker.subject().spec();
  if (subject.has_nodes()) return nullptr;
  if (subject.model == ModelKind::allocator) return make_arena_painter(checker, steps, widths);
  return make_value_painter(checker, widths.grid);
}

void paint_last_step(StepPainter& painter, Runner& runner, const Failure& failure,
                     const std::function<void(const Drawing&)>& show) {
  Checker& checker = runner.checker();
  std::string misuse;
  if (!failure.steps.empty()) {
    const Step& step = failure.steps.back();
    const Request request = checker.request_for(step, runner.length());
    if (request.misuse == Misuse::null) misuse = "the block is null";
    painter.remember();
    Drawing before = painter.draw_before(checker.operation(step.operation), request);
    before.misuse = misuse;
    show(before);
  }
  const std::optional<StepVerdict> verdict = run_last_step(runner, failure);
  if (!verdict) return;
  Drawing drawing = painter.draw_after(*verdict);
  drawing.misuse = misuse;
  if (const Interruption* blamed = interruption_of(checker, *verdict))
    drawing.handler = Handler{blamed->point == 0, handler_text(checker)};
  show(drawing);
}

}  // namespace listcheck::detail
