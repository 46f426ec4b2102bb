#include "search/explain/watch.hpp"

namespace listcheck::detail {
namespace {

// Drawing a large pool is no hang, however short the subject's own limit is.
constexpr double kLeastHangSeconds = 5;

}  // namespace

std::vector<std::string> watch(Sandbox& sandbox, const std::function<void(Runner&, const Channel&)>& body,
                               std::optional<Catch>* caught) {
  const SharedBoard board = make_board();
  Child child(*board, std::max(sandbox.hang_seconds, kLeastHangSeconds), Child::Output::discarded,
              [&](Channel& parent) {
                Runner runner(sandbox.subject, sandbox.reading, *board);
                body(runner, parent);
                if (board->state == Board::State::running) board->state = Board::State::finished;
              });
  std::vector<std::string> messages;
  while (std::optional<std::string> message = child.receive()) messages.push_back(std::move(*message));
  if (sandbox.learns_to_read_carefully(*board)) return watch(sandbox, body, caught);
  if (caught == nullptr) return messages;
  if (const PropertySet broken = sandbox.verdict(*board, child.finish()); !broken.empty())
    *caught = Catch{board->trace(sandbox.description()), broken};
  return messages;
}

}  // namespace listcheck::detail
