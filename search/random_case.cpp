#include "search/random_case.hpp"

#include "props/checker_step.hpp"

namespace listcheck::detail {
namespace {

// Fills in a step's variables and runs it. Says whether everything held.
using Taker = bool (*)(Runner&, Generator&, Generator::Choice);

[[gnu::noinline]] bool take_any(Runner& runner, Generator& generator, Generator::Choice choice) {
  Step step;
  generator.fill(step, choice);
  return runner.run_by(step, [&](Checker& checker, std::uint32_t index) { return checker.run(step, index); });
}

// The same in one piece, so that the variables stay in registers and a node's name need not be looked up.
template <Action A, bool kLean>
bool take_as(Runner& runner, Generator& generator, Generator::Choice choice) {
  ArgumentPicker& arguments = generator.arguments();
  if constexpr (names_node(A)) {
    const Checker& checker = runner.checker();
    if (checker.model().pool().live() == 0 ||
        arguments.tries_misuse(checker.operation(choice.operation), choice.bits)) [[unlikely]]
      return take_any(runner, generator, choice);
  }
  Step step{.operation = choice.operation};
  const ListedNode member = arguments.fill_rightly(step, A, choice.bits);
  return runner.run_by(
      step, [&](Checker & checker, std::uint32_t index)
                __attribute__((always_inline)) { return checker.run_on<A, kLean>(member, step, index); });
}

template <bool kLean>
bool run_steps(Runner& runner, Generator& generator, std::uint32_t left) {
  const Description& subject = runner.checker().subject().description();
  const bool is_drill = generator.is_drilling();
  const bool is_plain =
      !is_drill && !generator.arguments().has_extras() && !subject.watched.has(Property::interrupt);
  std::array<Taker, kMostOperationNames> takers;
  for (std::size_t index = 0; index < subject.operations.size(); ++index) {
    takers[index] = !is_plain || subject.operations[index].is_left_out
                        ? &take_any
                        : compiled_for(subject.operations[index].action, kLean,
                                       []<Action A, bool kIsLean>() { return &take_as<A, kIsLean>; });
  }

  Board& board = runner.board();
  while (left > 0 && is_drill == generator.is_drilling()) {
    const std::uint32_t stretch = std::min(left, runner.steps_allowed());
    if (stretch == 0) break;
    for (std::uint32_t count = stretch; count > 0; --count) {
      const Generator::Choice choice = generator.choose();
      const Taker take = takers[choice.operation];
      // Comparing waits for the last step's stores to retire, and a mispredicted call recovers meanwhile.
      if (kLean && !runner.accept(runner.checker().catch_up())) return false;
      if (!take(runner, generator, choice)) return false;
      if (is_drill && !generator.is_drilling()) break;
    }
    left -= stretch;
    board.pulse = board.pulse + 1;
  }
  return !kLean || runner.accept(runner.checker().catch_up());
}

}  // namespace

bool run_case(Runner& runner, Generator& generator, const Plan& plan) {
  if (!runner.start()) return false;
  const std::uint32_t steps = generator.begin(plan);
  return runner.checker().is_lean() ? run_steps<true>(runner, generator, steps)
                                    : run_steps<false>(runner, generator, steps);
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
