#include "report/text/result_text.hpp"

#include <fmt/core.h>

#include "models/trace_text.hpp"
#include "props/assumptions.hpp"
#include "props/names.hpp"
#include "props/unchecked.hpp"
#include "report/occupancy.hpp"
#include "report/text/failure_text.hpp"
#include "support/text.hpp"

namespace listcheck::detail {
namespace {

// A saved trace loses the middle of a long run of one operation, and then its own middle.
constexpr std::size_t kRunEnd = 3;
constexpr std::size_t kTraceEnd = 20;

std::string badge(Status status, const TextStyle& style) {
  const char* word = status == Status::pass ? "pass" : status == Status::fail ? "FAIL" : "INCOMPLETE";
  const int colour = status == Status::pass ? 32 : status == Status::fail ? 31 : 33;
  return style.colour ? fmt::format("\x1b[1;{}m{}\x1b[0m", colour, word) : word;
}

std::string paragraph(std::string_view sentence) { return wrapped("  ", printable(sentence), 4); }

std::string picture_lines(const Failure& failure, const TextStyle& style) {
  std::string text = failure.picture.empty() ? "" : "\n";
  for (std::string_view rest = failure.picture; !rest.empty();) {
    const std::string line = printable(take_line(rest));
    text += style.colour && line.ends_with('^') ? "\x1b[1;31m" + line + "\x1b[0m\n" : line + "\n";
  }
  return text;
}

// The lines of the trace file, where a run of equal steps is one `repeat`.
std::vector<std::string> folded_lines(const Failure& failure, const SubjectSpec& subject) {
  const Steps& steps = failure.steps;
  const std::string whole = format_trace(steps, subject);
  std::vector<std::string> lines;
  for (std::string_view rest = whole; !rest.empty();) lines.emplace_back(take_line(rest));
  if (failure.file.empty()) return lines;

  // A line that names its node or repeats begins with another word, so it stays.
  const auto first_word = [&](std::size_t index) { return lines[index].substr(0, lines[index].find(' ')); };
  std::vector<std::string> kept;
  for (std::size_t start = 0, end = 0; start < lines.size(); start = end) {
    const std::string word = first_word(start);
    while (end < lines.size() && first_word(end) == word) ++end;
    const bool is_long = word != "repeat" && end - start > 2 * kRunEnd + 1;
    kept.insert(kept.end(), lines.data() + start, lines.data() + (is_long ? start + kRunEnd : end));
    if (!is_long) continue;
    kept.push_back(fmt::format("# {} more of {}", with_commas(end - start - 2 * kRunEnd), word));
    kept.insert(kept.end(), lines.data() + end - kRunEnd, lines.data() + end);
  }
  if (kept.size() <= 2 * kTraceEnd + 1) return kept;
  kept.erase(kept.begin() + kTraceEnd + 1, kept.end() - kTraceEnd);
  kept[kTraceEnd] = "# the file has the steps between";
  return kept;
}

std::string trace_text(const Failure& failure, const SubjectSpec& subject) {
  if (failure.steps.empty()) return {};
  std::string text = fmt::format("\n  The trace, {}:\n", counted(failure.steps.size(), "operation"));
  for (const std::string& line : folded_lines(failure, subject)) text += indented(line, "    ");
  return text;
}

std::string coverage_text(const Result& result, const SubjectSpec& subject) {
  std::vector<std::string> counts;
  for (std::size_t index = 0; index < subject.operations.size(); ++index) {
    if (subject.operations[index].is_left_out) continue;
    counts.push_back(subject.operations[index].name + " " + with_commas(result.tally.by_operation[index]));
  }
  std::string text = paragraph("ran: " + join(counts, ", "));
  for (const std::string& line : arena_lines(result.tally, subject)) text += paragraph(line);
  if (const PropertySet unchecked = unchecked_properties(subject); !unchecked.empty())
    text += paragraph("unchecked: " + join(names_of(unchecked), ", "));
  for (const std::string& assumption : subject.assumptions) text += paragraph("assumed: " + assumption);
  return text;
}

}  // namespace

std::string failure_text(const Failure& failure, const SubjectSpec& subject, const TextStyle& style) {
  std::string text = fmt::format("{} {}: {}\n\n", badge(Status::fail, style), printable(subject.name),
                                 headline(failure, subject));
  text += evidence_text(failure) + picture_lines(failure, style) + path_and_output_text(failure) +
          trace_text(failure, subject) + "\n";
  for (const std::string& assumption : subject.assumptions) {
    if (failure.steps.empty() || assumption.starts_with(kNoBankSwitched))
      text += paragraph("assumed: " + assumption);
  }
  if (!failure.diagnosis.empty()) text += paragraph(failure.diagnosis);
  if (failure.is_unfinished) text += paragraph("Shrinking was stopped early; 'shrink' takes it further.");
  if (failure.file.empty()) return text;
  text += indented("File:   " + failure.file, "  ");
  if (style.replay_command) text += indented("Replay: " + style.replay_command(failure.file), "  ");
  return text;
}

std::string result_text(const Result& result, const SubjectSpec& subject, const TextStyle& style) {
  std::string text;
  for (const Failure& failure : result.failures)
    text += (text.empty() ? "" : "\n") + failure_text(failure, subject, style);
  const std::string effort =
      fmt::format("{} in {:.2f} s, up to {}", counted(result.tally.operations(), "operation"), result.seconds,
                  occupancy_text(result.tally.peak_live, subject));
  if (result.failures.empty()) {
    text += fmt::format("{} {}\n", badge(result.status(), style), printable(subject.name));
    if (!result.why_incomplete.empty()) text += paragraph(result.why_incomplete);
    text += paragraph(effort) + coverage_text(result, subject);
    for (const std::string& gap : result.gaps) text += paragraph("warning: " + gap);
  } else {
    text += paragraph("After " + effort + ".");
  }
  if (result.replayed) text += paragraph("replayed: " + counted(*result.replayed, "saved trace"));
  for (const std::string& note : result.notes) text += paragraph(note);
  return text;
}

}  // namespace listcheck::detail
