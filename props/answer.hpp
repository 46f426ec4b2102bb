// The property `result`, for an operation that takes no new node.
#pragma once

#include "props/reference.hpp"

namespace listcheck::detail {

inline bool gives_node(const Operation& operation) {
  return operation.has_result && facts(operation.action).gives_node;
}

inline bool says_refused(const Operation& operation, const Outcome& outcome, Answer answer,
                         const NodeIndex& nodes) {
  if (operation.has_failed) return outcome.failed;
  const bool says_by_null =
      answer.refused && gives_node(operation) && facts(operation.action).effect == Effect::looks;
  return says_by_null ? nodes.slot_of(outcome.result) == kNoSlot : answer.refused;
}

inline bool is_right_answer(const Operation& operation, const Outcome& outcome, Answer answer,
                            const NodeIndex& nodes) {
  const Action action = operation.action;
  // Whether doing nothing to an empty list counts as failing is the routine's own business.
  if (answer.refused && (action == Action::clear || action == Action::map_clear || action == Action::splice))
    return true;
  return says_refused(operation, outcome, answer, nodes) == answer.refused &&
         (answer.refused || !gives_node(operation) || outcome.result == nodes.handle(answer.node));
}

// "expected node 3, found 'empty'".
std::string wrong_answer(const Operation& operation, const Outcome& outcome, Answer answer,
                         const NodeIndex& nodes, std::uint32_t list);

}  // namespace listcheck::detail
