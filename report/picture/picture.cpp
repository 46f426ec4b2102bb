#include "report/picture/picture.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "report/picture/interrupt_picture.hpp"

#include "props/answer.hpp"

namespace listcheck::detail {
namespace {

// What the scene has in a cell, which for an array's entry is known only by its row.
std::optional<std::string> text_in(const Scene& scene, Cell cell) {
  if (is_node_field(cell.field)) {
    const Shown* shown = find_cell(scene.nodes[cell.index].fields, cell);
    return shown != nullptr ? std::optional(shown->text) : std::nullopt;
  }
  for (const SceneRow& row : scene.rows) {
    if (const Shown* root = find_cell(row.roots, cell)) return root->text;
    if (row.end && row.end->cell == cell) return row.end->text;
    const std::size_t place = std::size_t{cell.index} - row.first.index;
    if (row.form == SceneRow::Form::array && row.first.field == cell.field && place < row.nodes.size())
      return scene.nodes[row.nodes[place]].label;
  }
  return std::nullopt;
}

// A finding may name a cell that is as the model has it, such as a prev that disagrees with a wrong next.
void mark_findings(Picture& picture, std::span<const Finding> findings) {
  for (const Finding& finding : findings) {
    if (!finding.cell || picture.is_wrong(*finding.cell)) continue;
    if (!picture.expected ||
        text_in(*picture.expected, *finding.cell) != text_in(*picture.found, *finding.cell))
      picture.wrong.push_back(*finding.cell);
  }
}

// Findings about the free nodes name their start or their end, and not the link at which they go astray.
void mark_parting(Picture& picture, std::size_t index, Reuse reuse) {
  const SceneRow& found = picture.found->rows[index];
  if (found.kind != SceneRow::Kind::free || found.nodes == picture.expected->rows[index].nodes) return;
  // A stack that is merely short may have its entries in any order.
  if (found.form == SceneRow::Form::array && reuse == Reuse::any && found.bad_end.empty()) return;
  const std::vector<std::uint32_t>& expected = picture.expected->rows[index].nodes;
  const auto parting =
      std::mismatch(found.nodes.begin(), found.nodes.end(), expected.begin(), expected.end());
  const Cell cell = found.link_to(static_cast<std::size_t>(parting.first - found.nodes.begin()));
  if (!picture.is_wrong(cell)) picture.wrong.push_back(cell);
}

// The model takes no node when the subject refused too soon, or gave one that cannot be taken.
bool lost_the_model(const Checker& checker, const StepVerdict& verdict) {
  const Call& call = checker.call();
  if (!checker.operation(call.operation).allocates() || call.misuse) return false;
  return verdict.refused ? verdict.broken.has(Property::capacity) && !checker.model().pool().full()
                         : verdict.node == kNoSlot;
}

std::optional<WrongAnswer> wrong_answer(const Checker& checker, const StepVerdict& verdict, bool is_lost) {
  const Operation& operation = checker.subject().spec().operations[checker.call().operation];
  const bool is_suspect =
      is_lost || verdict.broken.has(Property::result) || verdict.broken.has(Property::capacity);
  const bool gives_node = detail::gives_node(operation);
  // The finding says all there is of a number.
  if (!is_suspect || (!gives_node && !operation.has_failed)) return std::nullopt;

  const NodeIndex& nodes = checker.reference().nodes;
  const Outcome& outcome = checker.outcome();
  const char* refusal = operation.allocates() ? "a refusal" : "nothing";
  WrongAnswer answer{"success", "success"};
  if (is_lost) {
    answer.expected = "a free node";
  } else if (verdict.refused) {
    answer.expected = refusal;
  } else if (gives_node) {
    answer.expected = "node " + nodes.label(verdict.node);
  }
  if (operation.has_failed && outcome.failed) {
    answer.found = refusal;
  } else if (gives_node) {
    answer.found = nodes.describe(outcome.result, nodes.null(checker.call().list()));
    const Slot slot = nodes.slot_of(outcome.result);
    if (slot == kNoSlot && operation.has_failed) answer.found = "success, with " + answer.found;
    if (slot != kNoSlot) answer.node = slot;
    if (slot != kNoSlot && checker.model().pool().is_live(slot) == operation.allocates() &&
        verdict.node == kNoSlot)
      answer.remark = operation.allocates() ? "in use" : "free";
  }
  // Without `failed`, a refusal has no spelling of its own.
  const bool may_be_refusal =
      verdict.refused && !operation.has_failed && !verdict.broken.has(Property::result);
  return answer.expected == answer.found || may_be_refusal ? std::nullopt : std::optional(answer);
}

std::string misuse_of(const Operation& operation, const Request& request, const Checker& checker) {
  if (request.misuse == Misuse::none) return {};
  if (request.misuse == Misuse::null) return "the node is null";
  const Parameter& parameter =
      request.misuse == Misuse::live_node ? operation.nodes.back() : operation.nodes.front();
  const std::string node = "node " + checker.reference().nodes.label(request.slot(parameter));
  if (request.misuse == Misuse::free_node) return node + " is free already";
  if (request.misuse == Misuse::live_node) return node + " is there already";
  return fmt::format("{} is in list {}, not list {}", node, checker.model().list_of(request.slot(parameter)),
                     request[parameter.home]);
}

Picture picture_before(Runner& runner, const Failure& failure) {
  if (failure.steps.empty()) return {};
  Checker& checker = runner.checker();
  Picture picture{found_scene(checker)};
  const Operation& operation = checker.operation(failure.steps.back().operation);
  const Request request = checker.request_for(failure.steps.back(), runner.length());
  picture.misuse = misuse_of(operation, request, checker);
  for (const Parameter& parameter :
       request.misuse == Misuse::live_node ? std::span(operation.nodes) : operation.live_nodes()) {
    if (request[parameter] >= checker.model().pool().capacity()) continue;
    picture.nodes.push_back(request.slot(parameter));
    if (parameter.home != kNoVariable)
      picture.lists.push_back(checker.model().list_of(request.slot(parameter)));
  }
  for (const Parameter& parameter : operation.parameters) {
    if (parameter.kind == ParameterKind::list && request[parameter] != kOwnList)
      picture.lists.push_back(static_cast<std::uint32_t>(request[parameter]));
  }
  if (operation.takes(Variable::key)) picture.lists.push_back(request.list());
  const Slot named = picture.nodes.empty() ? kNoSlot : static_cast<Slot>(picture.nodes.front());
  if (!picture.lists.empty()) return picture;
  for (std::uint32_t list = 0; picture.before->rows[list].kind == SceneRow::Kind::list; ++list) {
    const std::vector<std::uint32_t>& nodes = picture.before->rows[list].nodes;
    if (named == kNoSlot ? !nodes.empty() : std::count(nodes.begin(), nodes.end(), named) != 0)
      picture.lists.push_back(list);
  }
  return picture;
}

bool finish_picture(Picture& picture, Runner& runner, const Failure& failure) {
  const std::optional<StepVerdict> again = run_last_step(runner, failure);
  if (!again) return false;

  const StepVerdict& verdict = *again;
  const bool is_init = failure.steps.empty();
  Checker& checker = runner.checker();
  const bool is_lost = !is_init && lost_the_model(checker, verdict);
  picture.found = found_scene(checker);
  if (!is_lost) picture.expected = expected_scene(checker, *picture.found);
  mark_findings(picture, checker.findings());
  for (std::size_t row = 0; !is_lost && row < picture.found->rows.size(); ++row)
    mark_parting(picture, row, checker.subject().spec().reuse);
  if (!is_init) picture.answer = wrong_answer(checker, verdict, is_lost);
  if (verdict.broken.has(Property::interrupt)) draw_interrupt(picture, checker);
  if (verdict.node != kNoSlot) picture.nodes.push_back(verdict.node);
  if (picture.answer && picture.answer->node != kNoTarget) picture.nodes.push_back(picture.answer->node);
  return true;
}

}  // namespace

bool Picture::is_wrong(Cell cell) const { return std::find(wrong.begin(), wrong.end(), cell) != wrong.end(); }

bool Picture::is_wrong(std::size_t index) const {
  if (!found) return false;
  if (interrupted) return std::count(interrupted->rows.begin(), interrupted->rows.end(), index) != 0;
  const SceneRow& row = found->rows[index];
  if (expected && (row.nodes != expected->rows[index].nodes || !row.bad_end.empty())) return true;
  const auto has_wrong = [&](const std::vector<Shown>& cells) {
    return std::any_of(cells.begin(), cells.end(), [&](const Shown& shown) { return is_wrong(shown.cell); });
  };
  return has_wrong(row.roots) || std::any_of(row.nodes.begin(), row.nodes.end(),
                                             [&](auto slot) { return has_wrong(found->nodes[slot].fields); });
}

std::optional<StepVerdict> run_last_step(Runner& runner, const Failure& failure) {
  if (failure.broken.has(Property::crash) || failure.broken.has(Property::termination)) return std::nullopt;
  const StepVerdict verdict = failure.steps.empty()
                                  ? StepVerdict{runner.start() ? PropertySet{} : runner.log().broken}
                                  : runner.run(failure.steps.back());
  return verdict.broken == failure.broken ? std::optional(verdict) : std::nullopt;
}

void draw_last_step(Runner& runner, const Failure& failure, const std::function<void(const Picture&)>& show) {
  Picture picture = picture_before(runner, failure);
  if (picture.before) show(picture);
  if (finish_picture(picture, runner, failure)) show(picture);
}

}  // namespace listcheck::detail
