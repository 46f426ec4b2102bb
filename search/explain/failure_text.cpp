#include "search/explain/failure_text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <listcheck/detail/actions.hpp>

#include "props/names.hpp"
#include "support/text.hpp"

namespace listcheck::detail {
namespace {

constexpr std::size_t kMostFindingsPerProperty = 3;
constexpr std::size_t kPathEnd = 12;
constexpr std::size_t kWritesMargin = 40;
constexpr std::size_t kLongestLoop = 16;
constexpr std::size_t kFewestTurnsFolded = 4;
constexpr std::size_t kMostOutputLines = 60;

bool was_never_written(const Evidence& evidence) { return !evidence.place.empty() && !evidence.instruction; }

bool names_its_instruction(const Evidence& evidence) {
  return evidence.finding.message.find(fmt::format(" at ${:04X}", evidence.instruction->address)) !=
         std::string::npos;
}

// Where the finding lies, a sentence a line.
std::vector<std::string> whereabouts(const Evidence& evidence) {
  std::vector<std::string> lines;
  if (!evidence.place.empty()) lines.push_back("read from " + evidence.place);
  if (evidence.instruction && !names_its_instruction(evidence)) {
    lines.push_back((evidence.finding.cell ? "last written by " : "at ") +
                    instruction_text(*evidence.instruction));
  }
  if (was_never_written(evidence)) lines.emplace_back("the call never wrote it");
  return lines;
}

// How many times the `period` instructions at the start of `path` run, one turn after another.
std::size_t turns_of(std::span<const Executed> path, std::size_t period) {
  std::size_t end = period;
  while (end < path.size() && path[end].address == path[end - period].address) ++end;
  return end / period;
}

std::string path_text(std::span<const Executed> executed) {
  std::size_t label_width = 0, text_width = 0;
  for (const Executed& instruction : executed) {
    label_width = std::max(label_width, instruction.label.size());
    if (!instruction.registers.empty()) text_width = std::max(text_width, instruction.text.size());
  }
  std::string text = "\n  The path that the call took:\n";
  for (std::size_t index = 0; index < executed.size(); ++index) {
    if (index == kPathEnd && executed.size() > 2 * kPathEnd + 1) {
      text += "    ...\n";
      index = executed.size() - kPathEnd;
    }
    const Executed& instruction = executed[index];
    const std::string line =
        fmt::format("${:04X}  {:<{}}  {:<{}}  {}", instruction.address, instruction.label, label_width,
                    instruction.text, text_width, instruction.writes);
    text += wrapped("    ", printable(trim(instruction.registers.empty() ? instruction.text : line)),
                    kWritesMargin);
  }
  return text;
}

std::string_view last_lines(std::string_view text, std::size_t count) {
  for (auto lines = static_cast<std::size_t>(std::count(text.begin(), text.end(), '\n')); lines > count;
       --lines)
    take_line(text);
  return text;
}

// A sanitizer's report says the most at its start, and anything else at its end.
std::string output_text(std::string_view output) {
  const std::size_t report = output.rfind("==ERROR: ");
  if (report != std::string_view::npos) {
    output.remove_prefix(output.rfind('\n', report) + 1);
    output = output.substr(0, output.find("Shadow bytes around"));
  } else {
    output = last_lines(output, kMostOutputLines);
  }
  return "\n  It printed:\n" + indented(output, "    ");
}

bool is_misuse(const Step& step, const Description& subject) {
  const Action action = subject.operations[step.operation].action;
  const std::uint16_t claimed = takes(action, Variable::from) ? step.from : step.list;
  return names_node(action) &&
         (step.node == kNullNode || (takes(action, Variable::list) && claimed != kOwnList));
}

}  // namespace

std::string failing_operation(const Failure& failure, const Description& subject) {
  return failure.steps.empty() ? "init" : subject.operations[failure.steps.back().operation].name;
}

std::string headline(const Failure& failure, const Description& subject) {
  if (failure.steps.empty()) return fmt::format("{} at init", name_of(failure.signature()));
  return fmt::format("{} at step {}, {}", name_of(failure.signature()), with_commas(failure.steps.size()),
                     printable(failing_operation(failure, subject)));
}

std::string instruction_text(const Executed& instruction) {
  return printable(fmt::format("${:04X}{}{}: {}", instruction.address, instruction.label.empty() ? "" : " ",
                               instruction.label, instruction.text));
}

std::vector<Executed> with_loops_folded(std::span<const Executed> path) {
  std::vector<Executed> kept;
  while (!path.empty()) {
    std::size_t period = 1;
    while (period <= kLongestLoop && turns_of(path, period) < kFewestTurnsFolded) ++period;
    const std::size_t turns = period <= kLongestLoop ? turns_of(path, period) : 1;
    if (turns == 1) period = 1;
    kept.insert(kept.end(), path.data(), path.data() + period);
    if (turns > 1)
      kept.push_back({.text = fmt::format("... the {} above, {} more times", period, turns - 1)});
    path = path.subspan(period * turns);
  }
  return kept;
}

std::string message_of(const Failure& failure) {
  if (failure.evidence.empty()) return {};
  std::vector<std::string> parts = whereabouts(failure.evidence.front());
  parts.insert(parts.begin(), failure.evidence.front().finding.message);
  return printable(join(parts, "; "));
}

std::string evidence_text(const Failure& failure) {
  std::string text;
  std::array<std::size_t, kPropertyCount> shown{};
  for (const Evidence& evidence : failure.evidence) {
    const Property property = evidence.finding.property;
    if (++shown[static_cast<std::size_t>(property)] > kMostFindingsPerProperty) continue;
    text += wrapped("  ", printable(fmt::format("{}: {}", name_of(property), evidence.finding.message)), 4);
    for (const std::string& line : whereabouts(evidence)) text += wrapped("      ", printable(line), 8);
  }
  return text;
}

std::string aftermath_text(const Failure& failure) {
  const bool has_culprit = !failure.evidence.empty() && failure.evidence.front().instruction &&
                           failure.signature() != Property::termination;
  return (has_culprit || failure.executed.empty() ? "" : path_text(with_loops_folded(failure.executed))) +
         (trim(failure.output).empty() ? "" : output_text(failure.output));
}

std::string doubt_about(const Failure& failure, const Description& subject) {
  const Steps& steps = failure.steps;
  const bool is_first_use =
      steps.size() == 1 || (steps.size() == 2 && steps[0].operation != steps[1].operation);
  if (!failure.reproduced || (!steps.empty() && (!is_first_use || is_misuse(steps.back(), subject))))
    return {};
  return fmt::format("{}, so the {} may be at fault rather than the code.",
                     steps.empty()
                         ? "It is already wrong after init"
                         : printable(failing_operation(failure, subject)) + " fails on its first use",
                     subject.native ? "adapter" : "descriptor");
}

std::string indented(std::string_view text, std::string_view margin) {
  std::string result;
  while (!text.empty()) {
    const std::string_view line = take_line(text);
    result += (line.empty() ? "" : std::string(margin)) + printable(line) + "\n";
  }
  return result;
}

}  // namespace listcheck::detail
