#include <fmt/core.h>

#include <listcheck/detail/actions.hpp>
#include "models/trace_text.hpp"

namespace listcheck::detail {
namespace {

constexpr std::size_t kShortestRepeat = 3;

// a to z, then a1, b1, ...: never "null" or "repeat".
std::string node_name(std::size_t number) {
  const std::string letter(1, static_cast<char>('a' + number % 26));
  return number < 26 ? letter : letter + std::to_string(number / 26);
}

}  // namespace

std::string spell(Word number) {
  return number < 10 ? std::to_string(number) : fmt::format("${:02X}", number);
}

std::vector<std::string> step_lines(std::span<const Step> steps, const Description& subject) {
  std::vector<std::string> names(steps.size());
  for (const Step& step : steps) {
    if (step.node < steps.size()) names[step.node] = "?";
  }
  std::size_t named = 0;
  for (std::string& name : names) {
    if (!name.empty()) name = node_name(named++);
  }

  std::vector<std::string> lines;
  lines.reserve(steps.size());
  for (const Step& step : steps) {
    const Operation& operation = subject.operations[step.operation];
    const auto has = [&](Variable variable) { return takes(operation.action, variable); };
    const std::string& name = names[lines.size()];
    std::string line = name.empty() ? operation.name : name + " = " + operation.name;
    if (has(Variable::from) && step.from != kOwnList) line += fmt::format(" from={}", step.from);
    if (has(Variable::list) && step.list != kOwnList) line += fmt::format(" list={}", step.list);
    if (names_node(operation.action)) {
      line +=
          (has(Variable::at) ? " at=" : " node=") + (step.node < steps.size() ? names[step.node] : "null");
    }
    if (has(Variable::key)) line += " key=" + spell(step.key);
    if (has(Variable::value)) line += " value=" + spell(step.value);
    if (step.slot != kNoSlot) line += fmt::format(" slot={}", step.slot);
    if (step.noise != 0) line += fmt::format(" noise={}", step.noise);
    lines.push_back(std::move(line));
  }
  return lines;
}

std::string format_trace(std::span<const Step> steps, const Description& subject) {
  const std::vector<std::string> lines = step_lines(steps, subject);
  std::string text;
  for (std::size_t at = 0; at < lines.size();) {
    std::size_t run = 1;
    while (at + run < lines.size() && lines[at + run] == lines[at]) ++run;
    if (run < kShortestRepeat) run = 1;
    text += run == 1 ? lines[at] + "\n" : fmt::format("repeat {} {}\n", run, lines[at]);
    at += run;
  }
  return text;
}

}  // namespace listcheck::detail
