#include <fmt/core.h>

#include <algorithm>

#include "models/trace_text.hpp"

namespace listcheck::detail {
namespace {

constexpr std::size_t kShortestRepeat = 3;

// a to z, then a1, b1, ...: never "null" or "repeat".
std::string node_name(std::size_t number) {
  const std::string letter(1, static_cast<char>('a' + number % 26));
  return number < 26 ? letter : letter + std::to_string(number / 26);
}

std::string spell_node(Word name, std::span<const std::string> step_names) {
  if (is_adopted(name)) return fmt::format("@{}", static_cast<Slot>(name));
  if (!is_of_step(name) || (name & kStepBits) >= step_names.size()) return "null";
  const std::string& maker = step_names[name & kStepBits];
  return name < kNextSibling ? maker : fmt::format("{}.{}", maker, name / kNextSibling + 1);
}

// A corpus names its files by their text, so this order stays: from, list, and the rest by their variables.
ParameterList in_written_order(const Operation& operation) {
  ParameterList parameters = operation.parameters;
  const auto rank = [](const Parameter& parameter) {
    return std::tuple(parameter.kind == ParameterKind::new_node, parameter.variable != Variable::from,
                      parameter.variable);
  };
  if (operation.row != kOwnRow) {
    std::sort(parameters.begin(), parameters.end(),
              [&](const Parameter& one, const Parameter& other) { return rank(one) < rank(other); });
  }
  return parameters;
}

}  // namespace

std::string spell(Word number) {
  return number < 10 ? std::to_string(number) : fmt::format("${:02X}", number);
}

std::string spell(const Parameter& parameter, Word argument) {
  if (parameter.kind == ParameterKind::value || parameter.kind == ParameterKind::key) return spell(argument);
  const Word number = argument + static_cast<Word>(parameter.least);
  return parameter.least < 0 ? std::to_string(static_cast<std::int64_t>(number)) : std::to_string(number);
}

std::vector<std::string> step_lines(std::span<const Step> steps, const SubjectSpec& subject) {
  std::vector<std::string> names(steps.size());
  for (const Step& step : steps) {
    for_each_named_step(step, subject, [&](std::uint32_t index) {
      if (index < steps.size()) names[index] = "?";
    });
  }
  std::size_t named = 0;
  for (std::string& name : names) {
    if (!name.empty()) name = node_name(named++);
  }

  std::vector<std::string> lines;
  lines.reserve(steps.size());
  for (const Step& step : steps) {
    const Operation& operation = subject.operations[step.operation];
    const std::string& name = names[lines.size()];
    std::string line = name.empty() ? operation.name : name + " = " + operation.name;
    for (const Parameter& parameter : in_written_order(operation)) {
      const Word word = step[parameter];
      if (parameter.kind == ParameterKind::list
              ? word == kOwnList
              : parameter.kind == ParameterKind::new_node && word == kNoSlot)
        continue;
      line += fmt::format(
          " {}={}", parameter.name,
          parameter.kind == ParameterKind::node ? spell_node(word, names) : spell(parameter, word));
    }
    if (step.noise != 0) line += fmt::format(" noise={}", step.noise);
    lines.push_back(std::move(line));
  }
  return lines;
}

std::string format_trace(std::span<const Step> steps, const SubjectSpec& subject) {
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
