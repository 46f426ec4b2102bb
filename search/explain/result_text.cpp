#include "search/explain/result_text.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "models/trace_text.hpp"
#include "props/names.hpp"
#include "props/unchecked.hpp"
#include "search/explain/failure_text.hpp"
#include "support/text.hpp"

namespace listcheck::detail {
namespace {

// A saved trace of more lines than twice this loses its middle.
constexpr std::size_t kTraceEnd = 20;

std::string badge(Status status, const TextStyle& style) {
  const char* word = status == Status::pass ? "pass" : status == Status::fail ? "FAIL" : "INCOMPLETE";
  const int colour = status == Status::pass ? 32 : status == Status::fail ? 31 : 33;
  return style.colour ? fmt::format("\x1b[1;{}m{}\x1b[0m", colour, word) : word;
}

std::string paragraph(std::string_view sentence) { return wrapped("  ", printable(sentence), 4); }

std::string trace_text(const Failure& failure, const Description& subject) {
  if (failure.steps.empty()) return {};
  const std::string whole = format_trace(failure.steps, subject);
  const auto lines = static_cast<std::size_t>(std::count(whole.begin(), whole.end(), '\n'));
  const bool is_cut = !failure.file.empty() && lines > 2 * kTraceEnd + 1;
  std::string text = fmt::format("\n  The trace, {}:\n", counted(failure.steps.size(), "operation"));
  std::string_view rest = whole;
  for (std::size_t index = 0; index < lines; ++index) {
    const std::string_view line = take_line(rest);
    if (is_cut && index == kTraceEnd)
      text += fmt::format("    # {}\n", counted(lines - 2 * kTraceEnd, "more line"));
    if (!is_cut || index < kTraceEnd || index >= lines - kTraceEnd) text += indented(line, "    ");
  }
  return text;
}

std::string coverage_text(const Result& result, const Description& subject) {
  std::vector<std::string> counts;
  for (std::size_t index = 0; index < subject.operations.size(); ++index)
    counts.push_back(subject.operations[index].name + " " + with_commas(result.tally.by_operation[index]));
  std::string text = paragraph("ran: " + join(counts, ", "));
  if (const PropertySet unchecked = unchecked_properties(subject); !unchecked.empty())
    text += paragraph("unchecked: " + join(names_of(unchecked), ", "));
  for (const std::string& assumption : subject.assumptions) text += paragraph("assumed: " + assumption);
  return text;
}

}  // namespace

std::string failure_text(const Failure& failure, const Description& subject, const TextStyle& style) {
  std::string text = fmt::format("{} {}: {}\n\n", badge(Status::fail, style), printable(subject.name),
                                 headline(failure, subject));
  text += evidence_text(failure) + trace_text(failure, subject) + "\n";
  if (const std::string doubt = doubt_about(failure, subject); !doubt.empty()) text += paragraph(doubt);
  if (failure.file.empty()) return text;
  text += indented("File:   " + failure.file, "  ");
  if (style.replay_command) text += indented("Replay: " + style.replay_command(failure.file), "  ");
  return text;
}

std::string result_text(const Result& result, const Description& subject, const TextStyle& style) {
  std::string text;
  for (const Failure& failure : result.failures)
    text += (text.empty() ? "" : "\n") + failure_text(failure, subject, style);
  const std::string effort =
      fmt::format("{} in {:.2f} s, up to {} of {} live", counted(result.tally.operations(), "operation"),
                  result.seconds, with_commas(result.tally.peak_live), counted(subject.capacity, "node"));
  if (result.failures.empty()) {
    text += fmt::format("{} {}\n", badge(result.status(), style), printable(subject.name));
    if (!result.why_incomplete.empty()) text += paragraph(result.why_incomplete);
    text += paragraph(effort) + coverage_text(result, subject);
  } else {
    text += paragraph("After " + effort + ".");
  }
  for (const std::string& note : result.notes) text += paragraph(note);
  return text;
}

}  // namespace listcheck::detail
