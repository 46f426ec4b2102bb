#include "search/cycles/cycles.hpp"

#include <fmt/core.h>

#include "cli/command.hpp"
#include "cli/exploring.hpp"
#include "cli/output/console.hpp"
#include "models/trace_text.hpp"
#include "support/text.hpp"

namespace listcheck::detail {
namespace {

std::string table(const Timing& timing, const SubjectSpec& subject) {
  std::size_t width = timing.unit.size();
  for (const Operation& operation : subject.operations) width = std::max(width, operation.name.size());
  const auto row = [width](std::string_view name, const std::string& best, const std::string& worst) {
    return fmt::format("  {:<{}}  {:>7}  {:>7}\n", printable(name), width, best, worst);
  };
  std::string text = "\n" + row(timing.unit, "best", "worst");
  for (std::size_t index = 0; index < timing.cycles.size(); ++index) {
    const CycleRange& range = timing.cycles[index];
    if (subject.operations[index].is_left_out) continue;
    text += range.was_run()
                ? row(subject.operations[index].name, with_commas(range.least), with_commas(range.most))
                : row(subject.operations[index].name, "-", "-");
  }
  return text + "\n" +
         wrapped("  ",
                 timing.is_exact
                     ? fmt::format("Exact: all {} were tried.", counted(timing.states, "state"))
                     : "Not exact: these are the best and worst that a search found, so each worst is "
                       "a lower bound.",
                 2);
}

std::string worst_traces(const Timing& timing, const SubjectSpec& subject) {
  std::string text;
  for (std::size_t index = 0; index < timing.cycles.size(); ++index) {
    const CycleRange& range = timing.cycles[index];
    if (range.worst.empty()) continue;
    text += fmt::format("\n  The worst {}, {} {}:\n", printable(subject.operations[index].name),
                        with_commas(range.most), timing.unit) +
            indented(format_trace(range.worst, subject), "    ");
  }
  return text;
}

void add_figures(Json& json, const Timing& timing, const SubjectSpec& subject) {
  Json cycles = Json::object(), traces = Json::object();
  for (std::size_t index = 0; index < timing.cycles.size(); ++index) {
    const CycleRange& range = timing.cycles[index];
    if (!range.was_run()) continue;
    cycles[subject.operations[index].name] = {{"min", range.least}, {"max", range.most}};
    traces[subject.operations[index].name] = format_trace(range.worst, subject);
  }
  json["cycles"] = cycles;
  json["exact"] = timing.is_exact;
  json["worst_traces"] = traces;
}

// The page charts the table's own figures.
std::string charts_of(const Timing& timing, const SubjectSpec& subject) {
  Json ranges = Json::array();
  for (std::size_t index = 0; index < timing.cycles.size(); ++index) {
    const CycleRange& range = timing.cycles[index];
    if (range.was_run())
      ranges.push_back({printable(subject.operations[index].name), range.least, range.most});
  }
  return Json{{"ranges", ranges}, {"unit", timing.unit}, {"isExact", timing.is_exact}}.dump();
}

Exit run_cycles(const Options& options) {
  Target target = open_target(options.arguments[0], options);
  const SubjectSpec& subject = target.spec();
  Reporter reporter(options);
  const auto on_progress = [&](const Tally& tally) {
    if (progress_is_due())
      show_progress(fmt::format("{}: climbing, {}", subject.name, counted(tally.operations(), "operation")));
  };
  // Figures that get published should not move from run to run, so the seed has a fixed default.
  const ClimbOptions climbing{options.seed.value_or(0), options.seconds, on_progress};
  const Timing timing =
      time_operations(target.sandbox, exploring(options, reporter, subject), climbing, &target.corpus);

  const auto assumptions = timing.is_exact ? timing.assumptions : std::vector<std::string>();
  const auto add_json = [&](Json& json) {
    for (const std::string& assumption : assumptions) json["assumptions"].push_back(assumption);
    add_figures(json, timing, subject);
  };
  reporter.add({target, timing.result,
                assumed_lines(assumptions) + table(timing, subject) + worst_traces(timing, subject), add_json,
                std::nullopt, charts_of(timing, subject)});
  return reporter.finish();
}

}  // namespace

Command cycles_command() {
  return {.name = "cycles",
          .summary = "Find the best and worst cycles of each operation, and a trace that reaches the worst",
          .arguments = "SUBJECT",
          .flags = {"--depth", "--max-states", "--values", "--keys", "--sizes", "--memory"},
          .examples = {"cycles soa-roots/6502", "cycles sprites.toml --time 1m"},
          .run = run_cycles};
}

}  // namespace listcheck::detail
