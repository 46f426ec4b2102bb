// The property `result`, for an operation that takes no new node.
#pragma once

#include "models/transition.hpp"
#include "props/finding.hpp"
#include "props/node_index.hpp"

namespace listcheck::detail {

inline bool gives_node(const Operation& operation) {
  return operation.has_result && (operation.gives == Gives::node || operation.gives == Gives::same_node);
}

inline bool says_refused(const Operation& operation, const Outcome& outcome, Answer answer,
                         const NodeIndex& nodes) {
  if (operation.has_failed) return outcome.failed;
  const bool says_by_null = answer.refused && gives_node(operation) && operation.growth == Growth::looks;
  return says_by_null ? nodes.slot_of(outcome.result) == kNoSlot : answer.refused;
}

inline bool is_right_answer(const Operation& operation, const Outcome& outcome, Answer answer,
                            const NodeIndex& nodes) {
  if (answer.is_open || !(operation.has_result || operation.has_failed)) return true;
  if (operation.gives_number())
    return says_refused(operation, outcome, answer, nodes) == answer.refused &&
           (answer.refused || !operation.has_result || outcome.result == answer.number);
  return says_refused(operation, outcome, answer, nodes) == answer.refused &&
         (answer.refused || !gives_node(operation) || outcome.result == nodes.handle(answer.node));
}

// "expected node 3, found 'empty'".
std::string wrong_answer(const Operation& operation, const Outcome& outcome, Answer answer,
                         const NodeIndex& nodes, std::uint32_t list);

// For an operation that Gives::nodes. Only a list's come in any one order.
void check_visits(const Subject& subject, std::span<const Slot> expected, const NodeIndex& nodes,
                  Findings& findings);

}  // namespace listcheck::detail
