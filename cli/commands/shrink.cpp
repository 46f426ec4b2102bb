#include "cli/command.hpp"
#include "cli/output/reporter.hpp"
#include "cli/output/shrink_status.hpp"
#include "cli/trace_file.hpp"
#include "search/confirm/isolated_run.hpp"
#include "search/minimise.hpp"
#include "support/clock.hpp"
#include "support/interrupt.hpp"
#include "support/text.hpp"

namespace listcheck::detail {
namespace {

Exit run_shrink(const Options& options) {
  Target target = open_target(options.arguments[0], options);
  const Steps steps = read_trace_for(target, options.arguments[1]);
  Reporter reporter(options);

  const double started = now();
  IsolatedRun run = run_isolated(target.sandbox, steps, {}, true);
  Result result{.tally = run.tally};
  if (run.failure) {
    const std::string size = counted(run.failure->steps.size(), "operation");
    ShrinkStatus status;
    status.begin(target.spec(), run.failure->signature(), run.failure->steps.size());
    ShrinkOptions shrinking{.on_progress = std::ref(status)};
    if (options.seconds) shrinking.deadline = started + *options.seconds;
    std::optional<Failure> failure = minimise(target.sandbox, run.failure->steps, shrinking);
    const bool is_same = failure && failure->signature() == run.failure->signature();
    result.keep(std::move(is_same ? *failure : *run.failure), &target.corpus);
    result.notes.push_back("Shrunk from " + size + ".");
  } else if (is_interrupted()) {
    result.note_gaps(target.spec());
  } else {
    result.notes.emplace_back("the trace does not fail, so there is nothing to shrink");
  }
  result.seconds = now() - started;
  const bool holds = result.status() == Status::pass;
  reporter.add(
      {.target = target, .result = std::move(result), .trace = holds ? std::optional(steps) : std::nullopt});
  return reporter.finish();
}

}  // namespace

Command shrink_command() {
  return {.name = "shrink",
          .summary = "Minimise a failing trace, and save the result in the corpus",
          .arguments = "SUBJECT TRACE",
          .examples = {"shrink sprites.toml long.trace"},
          .run = run_shrink};
}

}  // namespace listcheck::detail
