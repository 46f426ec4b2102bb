#include "report/text/failure_text.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "props/names.hpp"
#include "support/text.hpp"

namespace listcheck::detail {
namespace {

constexpr std::size_t kMostFindingsPerProperty = 3;
constexpr std::size_t kMostOutputLines = 60;

bool was_never_written(const Evidence& evidence) { return !evidence.place.empty() && !evidence.instruction; }

bool names_its_instruction(const Evidence& evidence) {
  return evidence.finding.message.find(fmt::format(" at ${:04X}", evidence.instruction->address)) !=
         std::string::npos;
}

// Where the finding lies, a sentence a line.
std::vector<std::string> location_lines(const Evidence& evidence) {
  std::vector<std::string> lines;
  if (!evidence.place.empty()) lines.push_back("read from " + evidence.place);
  if (evidence.instruction && !names_its_instruction(evidence)) {
    lines.push_back((evidence.finding.cell ? "last written by " : "at ") +
                    instruction_text(*evidence.instruction));
  }
  if (evidence.instruction && !evidence.instruction->source.file.empty())
    lines.push_back(source_line_text(evidence.instruction->source));
  if (was_never_written(evidence)) lines.emplace_back("the call never wrote it");
  return lines;
}

std::string_view last_lines(std::string_view text, std::size_t count) {
  for (auto lines = static_cast<std::size_t>(std::count(text.begin(), text.end(), '\n')); lines > count;
       --lines)
    take_line(text);
  return text;
}

// Each stack ends at its first frame in listcheck, into which the subject may have been inlined.
std::string without_our_frames(std::string_view report) {
  std::string kept;
  for (bool is_below_subject = false; !report.empty();) {
    const std::string_view line = take_line(report);
    const bool is_frame = trim(line).starts_with('#');
    if (!is_frame || !is_below_subject) kept += std::string(line) + "\n";
    is_below_subject =
        is_frame && (is_below_subject || line.find("listcheck::detail::") != std::string_view::npos);
  }
  return kept;
}

// A sanitizer's report says the most at its start, and anything else at its end.
std::string output_text(std::string_view output) {
  const std::size_t report = output.rfind("==ERROR: ");
  if (report != std::string_view::npos) output.remove_prefix(output.rfind('\n', report) + 1);
  const std::string shown = report != std::string_view::npos
                                ? without_our_frames(output.substr(0, output.find("Shadow bytes around")))
                                : std::string(last_lines(output, kMostOutputLines));
  return "\n  It printed:\n" + indented(shown, "    ");
}

}  // namespace

std::string failing_operation(const Failure& failure, const SubjectSpec& subject) {
  return failure.steps.empty() ? "init" : subject.operations[failure.steps.back().operation].name;
}

std::string headline(const Failure& failure, const SubjectSpec& subject) {
  if (!failure.member.empty()) {
    return fmt::format("{} at {}, in {}", name_of(failure.signature()),
                       failure.steps.empty() ? "init" : "step " + with_commas(failure.steps.size()),
                       failure.member);
  }
  if (failure.steps.empty()) return fmt::format("{} at init", name_of(failure.signature()));
  return fmt::format("{} at step {}, {}", name_of(failure.signature()), with_commas(failure.steps.size()),
                     printable(failing_operation(failure, subject)));
}

std::string instruction_text(const Executed& instruction) {
  return printable(fmt::format("{}{}{}: {}", address_text(instruction.address, instruction.bank),
                               instruction.label.empty() ? "" : " ", instruction.label, instruction.text));
}

std::string message_of(const Failure& failure) {
  if (failure.evidence.empty()) return {};
  std::vector<std::string> parts = location_lines(failure.evidence.front());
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
    for (const std::string& line : location_lines(evidence)) text += wrapped("      ", printable(line), 8);
  }
  return text;
}

std::string path_and_output_text(const Failure& failure) {
  const bool has_culprit = !failure.evidence.empty() && failure.evidence.front().instruction &&
                           failure.signature() != Property::termination &&
                           failure.signature() != Property::interrupt;
  return (has_culprit || failure.executed.empty() ? "" : path_text(failure.executed)) +
         (trim(failure.output).empty() ? "" : output_text(failure.output));
}

}  // namespace listcheck::detail
