#include "report/text/picture_text.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "models/operations.hpp"
#include "models/trace_text.hpp"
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

std::string heading(const Picture& picture, const Failure& failure, const SubjectSpec& subject) {
  if (!picture.before) return "  After init:\n";
  const Step& step = failure.steps.back();
  const std::vector<SceneNode>& nodes = picture.before->nodes;
  const auto live =
      std::count_if(nodes.begin(), nodes.end(), [](const SceneNode& node) { return node.is_live; });
  const std::string line = step_lines(failure.steps, subject).back();
  std::string text = fmt::format("Step {}, with {} of {} live: {}", with_commas(failure.steps.size()),
                                 with_commas(live), counted(subject.capacity, "node"), line);
  if (subject.operations[step.operation].live_node_count == 1 && !picture.nodes.empty() &&
      step[subject.operations[step.operation].nodes.front()] != kNullNode)
    text += " (node " + nodes[picture.nodes.front()].label + ")";
  return wrapped("  ", printable(text), 4) +
         (picture.misuse.empty() ? ""
                                 : wrapped("  ", "Nothing may change, because " + picture.misuse + ".", 4));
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
    draw_last_step(runner, failure,
                   [&](const Picture& picture) { parent.send(text_of(picture, failure, sandbox.spec())); });
  });
  return drafts.empty() ? "" : drafts.back();
}

}  // namespace listcheck::detail
