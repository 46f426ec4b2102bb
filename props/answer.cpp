#include "props/answer.hpp"

namespace listcheck::detail {

std::string wrong_answer(const Operation& operation, const Outcome& outcome, Answer answer,
                         const NodeIndex& nodes, std::uint32_t list) {
  const Action action = operation.action;
  const char* refusal = action == Action::pop_front || action == Action::pop_back ? "'empty'"
                        : action == Action::map_insert                            ? "a refusal"
                                                                                  : "'not found'";
  const std::string expected = answer.refused          ? refusal
                               : gives_node(operation) ? "node " + nodes.label(answer.node)
                                                       : "success";
  const std::string found = says_refused(operation, outcome, answer, nodes) ? refusal
                            : gives_node(operation) ? nodes.describe(outcome.result, nodes.null(list))
                                                    : "success";
  return "expected " + expected + ", found " + found;
}

}  // namespace listcheck::detail
