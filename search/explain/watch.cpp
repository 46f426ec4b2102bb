#include "search/explain/watch.hpp"

namespace listcheck::detail {
namespace {

// Drawing a large pool is no hang, however short the subject's own limit is.
constexpr double kLeastHangSeconds = 5;

}  // namespace

std::vector<std::string> watch(Sandbox& sandbox, const std::function<void(Runner&, const Channel&)>& body) {
  const SharedBoard board = make_board();
  Child child(*board, std::max(sandbox.hang_seconds, kLeastHangSeconds), Child::Output::discarded,
              [&](Channel& parent) {
                Runner runner(sandbox.subject, sandbox.reading, *board);
                body(runner, parent);
              });
  std::vector<std::string> messages;
  while (std::optional<std::string> message = child.receive()) messages.push_back(std::move(*message));
  return sandbox.learns_to_read_carefully(*board) ? watch(sandbox, body) : messages;
}

}  // namespace listcheck::detail
