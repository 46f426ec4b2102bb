#include <fmt/core.h>

#include "cli/command.hpp"
#include "cli/output/console.hpp"
#include "cli/output/reporter.hpp"
#include "cli/trace_file.hpp"
#include "models/trace_text.hpp"
#include "report/text/state_text.hpp"
#include "search/confirm/isolated_run.hpp"
#include "support/clock.hpp"
#include "support/interrupt.hpp"
#include "support/text.hpp"

namespace listcheck::detail {
namespace {

constexpr std::size_t kMostSkipsNamed = 10;

std::string step_text(Checker& checker, std::size_t steps_run, const StepVerdict& verdict,
                      std::span<const std::string> lines) {
  const std::string text = steps_run == 0 ? "init" : fmt::format("{}: {}", steps_run, lines[steps_run - 1]);
  if (verdict.skip != Skip::none)
    return fmt::format("{}\n    skipped: {}\n", printable(text), explain(verdict.skip));
  std::vector<std::string> remarks;
  if (verdict.refused && verdict.broken.empty()) remarks.emplace_back("changes nothing");
  if (checker.outcome().cycles != 0) remarks.push_back(counted(checker.outcome().cycles, "cycle"));
  if (!verdict.broken.empty()) remarks.emplace_back("fails");
  return printable(text) + (remarks.empty() ? "" : "  # " + join(remarks, ", ")) + "\n" +
         indented(state_text(checker), "    ");
}

void note_skips(Result& result, std::span<const StepRecord> records, const std::string& file,
                std::span<const std::uint32_t> line_numbers) {
  std::size_t skipped = 0;
  for (std::size_t index = 0; index < records.size(); ++index) {
    if (!records[index].was_skipped() || ++skipped > kMostSkipsNamed) continue;
    const std::string place =
        index < line_numbers.size() ? fmt::format("{}:{}", file, line_numbers[index]) : file;
    result.notes.push_back(
        fmt::format("{}: step {} was skipped: {}", place, index + 1, explain(records[index].skip)));
  }
  if (skipped > kMostSkipsNamed) result.notes.push_back("skipped in all: " + counted(skipped, "step"));
}

Exit run_replay(const Options& options) {
  Target target = open_target(options.arguments[0], options);
  const std::string& file = options.arguments[1];
  std::vector<std::uint32_t> line_numbers;
  const Steps steps = read_trace_for(target, file, &line_numbers);
  Reporter reporter(options);

  std::vector<std::string> lines;
  std::vector<std::string> states;
  StepObserver observer;
  if (options.steps) {
    lines = step_lines(steps, target.spec());
    observer.describe = [&](Checker& checker, std::size_t steps_run, const StepVerdict& verdict) {
      return step_text(checker, steps_run, verdict, lines);
    };
    observer.receive = [&](std::string_view text) {
      options.json ? void(states.emplace_back(text)) : print(text);
    };
  }
  const double started = now();
  IsolatedRun run = run_isolated(target.sandbox, steps, observer, true);
  if (options.steps && !options.json) print("\n");

  Entry entry{target, {.tally = run.tally, .seconds = now() - started}};
  if (steps.empty()) entry.result.notes.push_back(file + " has no operations, so only init ran");
  note_skips(entry.result, run.records, file, line_numbers);
  if (run.failure) {
    run.failure->file = file;
    entry.result.failures.push_back(std::move(*run.failure));
  } else if (is_interrupted()) {
    entry.result.note_gaps(target.spec());
  } else {
    entry.trace = steps;
  }
  if (options.steps) entry.add_json = [&](Json& json) { json["steps"] = states; };
  reporter.add(std::move(entry));
  return reporter.finish();
}

}  // namespace

Command replay_command() {
  return {.name = "replay",
          .summary = "Run one trace",
          .arguments = "SUBJECT TRACE",
          .flags = {"--steps"},
          .examples = {"replay sprites.toml crash.trace --steps"},
          .run = run_replay};
}

}  // namespace listcheck::detail
