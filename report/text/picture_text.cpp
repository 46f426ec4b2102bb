#include "report/text/picture_text.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "models/operations.hpp"
#include "models/trace_text.hpp"
#include "report/occupancy.hpp"
#include "report/text/drawing_text.hpp"
#include "report/text/row_text.hpp"
#include "search/contain/watch.hpp"
#include "support/text.hpp"

namespace listcheck::detail {
namespace {

constexpr std::size_t kMostRows = 4;

// The wrong rows, then those that the step is about.
std::vector<std::size_t> rows_to_draw(const Picture& picture, const SubjectSpec& subject) {
  const std::vector<SceneRow>& rows = (picture.before ? picture.before : picture.found)->rows;
  std::vector<std::size_t> wrong, named;
  for (std::size_t index = 0; index < rows.size(); ++index) {
    const bool is_named =
        subject.model == ModelKind::pool
            ? rows[index].kind == SceneRow::Kind::live || rows[index].form != SceneRow::Form::set
            : std::count(picture.lists.begin(), picture.lists.end(), index) != 0;
    if (picture.is_wrong(index)) {
      wrong.push_back(index);
    } else if (is_named) {
      named.push_back(index);
    }
  }
  wrong.insert(wrong.end(), named.begin(), named.end());
  return wrong;
}

// `live` is the count before the step, and `remark` follows its line.
std::string step_heading(const Failure& failure, const SubjectSpec& subject, std::uint32_t live,
                         const std::string& remark, const std::string& misuse) {
  if (failure.steps.empty()) return "  After init:\n";
  const std::string text =
      fmt::format("Step {}, with {}: {}{}", with_commas(failure.steps.size()), occupancy_text(live, subject),
                  step_lines(failure.steps, subject).back(), remark);
  return wrapped("  ", printable(text), 4) +
         (misuse.empty() ? "" : wrapped("  ", "Nothing may change, because " + misuse + ".", 4));
}

std::string heading(const Picture& picture, const Failure& failure, const SubjectSpec& subject) {
  if (!picture.before) return step_heading(failure, subject, 0, "", "");
  const Step& step = failure.steps.back();
  const std::vector<SceneNode>& nodes = picture.before->nodes;
  const auto live =
      std::count_if(nodes.begin(), nodes.end(), [](const SceneNode& node) { return node.is_live; });
  const bool names_one = subject.operations[step.operation].live_node_count == 1 && !picture.nodes.empty() &&
                         step[subject.operations[step.operation].nodes.front()] != kNullNode;
  return step_heading(failure, subject, static_cast<std::uint32_t>(live),
                      names_one ? " (node " + nodes[picture.nodes.front()].label + ")" : "", picture.misuse);
}

std::string text_of(const Picture& picture, const Failure& failure, const SubjectSpec& subject) {
  const auto is_by_value = [&](const Step& step) {
    const Operation& operation = subject.operations[step.operation];
    return follows_order(operation) || (operation.takes(ParameterKind::value) && !operation.allocates());
  };
  const bool shows_values = !failure.steps.empty() && is_by_value(failure.steps.back());
  const std::vector<std::size_t> rows = rows_to_draw(picture, subject);
  std::string text = picture.answer ? answer_text(*picture.answer) : "";
  for (std::size_t index = 0; index < std::min(rows.size(), kMostRows); ++index)
    text += row_text(picture, rows[index], shows_values);
  if (rows.size() > kMostRows) text += fmt::format("  ({} more)\n", with_commas(rows.size() - kMostRows));
  return text.empty() ? "" : heading(picture, failure, subject) + "\n" + text;
}

}  // namespace

std::string picture_text(Sandbox& sandbox, const Failure& failure) {
  const std::span<const Step> steps = failure.steps;
  const std::vector<std::string> drafts = watch(sandbox, [&](Runner& runner, const Channel& parent) {
    if (!steps.empty()) {
      // These are known to hold, and reading a large native pool after each would take seconds.
      const std::span<const Step> before = steps.first(steps.size() - 1);
      if (!(sandbox.spec().native ? runner.skim(before) : runner.replay(before))) return;
    }
    if (const std::unique_ptr<StepPainter> painter = make_painter(runner.checker(), steps, kTerminalWidths)) {
      const std::uint32_t live = runner.checker().model().pool().live();
      return paint_last_step(*painter, runner, failure, [&](const Drawing& drawing) {
        parent.send(step_heading(failure, sandbox.spec(), live, "", drawing.misuse) + "\n" +
                    drawing_text(drawing));
      });
    }
    draw_last_step(runner, failure,
                   [&](const Picture& picture) { parent.send(text_of(picture, failure, sandbox.spec())); });
  });
  return drafts.empty() ? "" : drafts.back();
}

}  // namespace listcheck::detail
