#include "search/random_case.hpp"

#include "search/random_step.hpp"

namespace listcheck::detail {
namespace {

bool drill(Runner& runner, Generator& generator, std::uint32_t count) {
  for (; count > 0 && generator.is_drilling(); --count) {
    generator.next(runner.next_step());
    if (!runner.run_next()) return false;
  }
  return true;
}

bool wander(Runner& runner, Generator& generator, std::uint32_t count, const RandomStep* steps) {
  for (; count > 0; --count) {
    const Generator::Choice choice = generator.choose();
    if (!steps[choice.operation](runner, generator.arguments(), choice)) return false;
  }
  return true;
}

}  // namespace

bool run_case(Runner& runner, Generator& generator, const Plan& plan) {
  if (!runner.start()) return false;
  const std::vector<Operation>& operations = runner.checker().subject().spec().operations;
  std::array<RandomStep, kMostOperationNames> steps;
  std::transform(operations.begin(), operations.end(), steps.begin(),
                 [&](const Operation& each) { return random_step_for(each, runner.checker()); });

  std::uint32_t left = generator.begin(plan);
  const bool is_drill = generator.is_drilling();
  while (left > 0 && is_drill == generator.is_drilling()) {
    const std::uint32_t stretch = std::min(left, runner.steps_allowed());
    if (stretch == 0) break;
    if (!(is_drill ? drill(runner, generator, stretch) : wander(runner, generator, stretch, steps.data())))
      return false;
    left -= stretch;
    runner.log().pulse = runner.log().pulse + 1;
  }
  for (const Step& step : generator.audit()) {
    if (runner.length() == kLongestTrace || runner.log().must_stop) break;
    runner.next_step() = step;
    if (!runner.run_next()) return false;
  }
  return runner.end();
}

Steps trace_of(Sandbox& sandbox, const Plan& plan) {
  const SharedRunLog log = make_run_log();
  Child child(*log, sandbox.hang_seconds, Child::Output::discarded, [&](Channel&) {
    Runner runner(sandbox.subject, sandbox.spec().native ? Reading::careful : sandbox.reading, *log);
    Generator generator(runner.checker());
    if (run_case(runner, generator, plan)) log->length = runner.length();
  });
  child.finish();
  return log->trace(sandbox.spec());
}

}  // namespace listcheck::detail
