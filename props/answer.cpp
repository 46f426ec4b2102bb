#include "props/answer.hpp"

#include <fmt/core.h>

#include "models/trace_text.hpp"

namespace listcheck::detail {
namespace {

std::string wrong_order(std::span<const Word> visited, std::span<const Slot> expected,
                        const NodeIndex& nodes) {
  const auto handle_of = [&](Slot slot) { return slot == kNoSlot ? nodes.null(0) : nodes.handle(slot); };
  const auto [found, due] = std::mismatch(visited.begin(), visited.end(), expected.begin(), expected.end(),
                                          [&](Word handle, Slot slot) { return handle == handle_of(slot); });
  if (found == visited.end() && due == expected.end()) return {};
  return fmt::format("visit {}: expected {}, found {}", found - visited.begin() + 1,
                     due == expected.end() ? "no more" : nodes.describe(handle_of(*due), nodes.null(0)),
                     found == visited.end() ? "no more" : nodes.describe(*found, nodes.null(0)));
}

std::string wrong_members(std::span<const Word> visited, std::span<const Slot> expected,
                          const NodeIndex& nodes, const SubjectSpec& subject) {
  std::vector<int> due(subject.capacity);
  for (const Slot slot : expected) {
    if (slot != kNoSlot) ++due[slot];
  }
  for (const Word handle : visited) {
    const Slot slot = nodes.slot_of(handle);
    if (slot != kNoSlot && due[slot]-- > 0) continue;
    const bool is_twice = std::find(expected.begin(), expected.end(), slot) != expected.end();
    return fmt::format("it visited {}{}", nodes.describe(handle, nodes.null(0)),
                       is_twice                          ? " twice"
                       : subject.model == ModelKind::map ? ", which is not in the map"
                                                         : ", which it should not");
  }
  if (visited.size() == expected.size()) return {};
  return fmt::format("nodes visited: expected {}, found {}", expected.size(), visited.size());
}

}  // namespace

std::string wrong_answer(const Operation& operation, const Outcome& outcome, Answer answer,
                         const NodeIndex& nodes, std::uint32_t list) {
  if (operation.gives == Gives::number) {
    return fmt::format("expected {}, found {}", static_cast<std::int64_t>(answer.number),
                       static_cast<std::int64_t>(outcome.result));
  }
  const bool seeks = operation.compares_values || operation.takes(ParameterKind::key) ||
                     operation.takes(ParameterKind::position) || operation.names_node();
  const char* refusal = operation.allocates() ? "a refusal"
                        : operation.effect    ? "no node"
                        : !seeks && (operation.growth == Growth::frees_one || operation.gives == Gives::value)
                            ? "'empty'"
                            : "'not found'";
  const auto number = [&](Word word) {
    return operation.gives == Gives::value ? spell(word) : fmt::format("position {}", word);
  };
  const bool gives_number = operation.has_result && operation.gives_number();
  const std::string expected = answer.refused          ? refusal
                               : gives_number          ? number(answer.number)
                               : gives_node(operation) ? "node " + nodes.label(answer.node)
                                                       : "success";
  const std::string found = says_refused(operation, outcome, answer, nodes) ? refusal
                            : gives_number                                  ? number(outcome.result)
                            : gives_node(operation) ? nodes.describe(outcome.result, nodes.null(list))
                                                    : "success";
  return "expected " + expected + ", found " + found;
}

void check_visits(const Subject& subject, std::span<const Slot> expected, const NodeIndex& nodes,
                  Findings& findings) {
  const SubjectSpec& spec = subject.spec();
  const std::string wrong = spec.model == ModelKind::lists && !spec.order_is_free()
                                ? wrong_order(subject.visited(), expected, nodes)
                                : wrong_members(subject.visited(), expected, nodes, spec);
  if (!wrong.empty()) findings.add(Property::result, std::nullopt, [&] { return wrong; });
}

}  // namespace listcheck::detail
