#include "search/random_case.hpp"

namespace listcheck::detail {
namespace {

constexpr std::uint32_t kStepsBetweenLooks = 256;

}  // namespace

bool run_case(Runner& runner, Generator& generator, const Plan& plan) {
  if (!runner.start()) return false;
  Board& board = runner.board();
  for (std::uint32_t left = generator.begin(plan); left > 0 && !board.must_stop;) {
    for (const std::uint32_t until = left - std::min(left, kStepsBetweenLooks); left > until; --left) {
      generator.next(runner.next_step());
      if (!runner.run_next()) return false;
    }
    board.pulse = board.pulse + 1;
  }
  return true;
}

Steps trace_of(Sandbox& sandbox, const Plan& plan) {
  const SharedBoard board = make_board();
  Child child(*board, sandbox.hang_seconds, Child::Output::discarded, [&](Channel&) {
    Runner runner(sandbox.subject, sandbox.description().native ? Reading::careful : sandbox.reading, *board);
    Generator generator(runner.checker());
    if (run_case(runner, generator, plan)) board->length = runner.length();
  });
  child.finish();
  return board->trace(sandbox.description());
}

}  // namespace listcheck::detail
