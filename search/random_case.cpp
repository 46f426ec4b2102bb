#include "search/random_case.hpp"

namespace listcheck::detail {

bool run_case(Runner& runner, Generator& generator, const Plan& plan) {
  if (!runner.start()) return false;
  std::uint32_t left = generator.begin(plan);
  const bool is_drill = generator.is_drilling();
  while (left > 0 && is_drill == generator.is_drilling()) {
    const std::uint32_t stretch = std::min(left, runner.steps_allowed());
    if (stretch == 0) break;
    for (std::uint32_t count = stretch; count > 0; --count) {
      generator.next(runner.next_step());
      if (!runner.run_next()) return false;
      if (is_drill && !generator.is_drilling()) break;
    }
    left -= stretch;
    runner.log().pulse = runner.log().pulse + 1;
  }
  for (const Step& step : generator.audit()) {
    if (runner.length() == kLongestTrace || runner.log().must_stop) break;
    runner.next_step() = step;
    if (!runner.run_next()) return false;
  }
  return true;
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
