#include "report/json.hpp"

#include <cmath>
#include <set>

#include "models/operations.hpp"
#include "models/trace_text.hpp"
#include "props/names.hpp"
#include "props/unchecked.hpp"
#include "report/occupancy.hpp"
#include "report/text/failure_text.hpp"
#include "support/text.hpp"

namespace listcheck::detail {
namespace {

constexpr int kFormat = 1;

Json json_of(const SourceText& source) {
  return {{"file", source.file}, {"line", source.line}, {"text", source.text}};
}

// The line of the instruction that the first finding blames.
Json blamed_line(const Failure& failure) {
  const std::optional<Executed> blamed =
      failure.evidence.empty() ? std::nullopt : failure.evidence.front().instruction;
  return blamed && !blamed->source.file.empty() ? json_of(blamed->source) : Json();
}

Json lines_run(const Failure& failure) {
  Json lines = Json::array();
  std::set<std::string> seen;
  for (const Executed& instruction : failure.executed) {
    const Json line = json_of(instruction.source);
    if (!instruction.source.file.empty() && seen.insert(line.dump()).second) lines.push_back(line);
  }
  return lines;
}

Json json_of(const Failure& failure, const SubjectSpec& subject) {
  const std::string diagnosis = printable(failure.diagnosis);
  return {{"properties", names_of(failure.broken)},
          {"operation", failing_operation(failure, subject)},
          {"message", message_of(failure) + (diagnosis.empty() ? "" : ". " + diagnosis)},
          {"source", blamed_line(failure)},
          {"lines_run", lines_run(failure)},
          {"length", failure.steps.size()},
          {"trace", format_trace(failure.steps, subject)},
          {"file", failure.file},
          {"reproduced", failure.reproduced}};
}

Json json_of(const Entry& entry) {
  const SubjectSpec& subject = entry.target.spec();
  const Result& result = entry.result;
  Json by_name = Json::object();
  for (std::size_t index = 0; index < subject.operations.size(); ++index)
    by_name[subject.operations[index].name] = result.tally.by_operation[index];
  Json failures = Json::array();
  for (const Failure& failure : result.failures) failures.push_back(json_of(failure, subject));
  std::vector<std::string> notes = result.notes;
  if (!result.why_incomplete.empty()) notes.insert(notes.begin(), result.why_incomplete);

  Json json{{"subject", subject.name},
            {"status", name_of(result.status())},
            {"ops", result.tally.operations()},
            {"seconds", std::round(result.seconds * 1e6) / 1e6},
            {"peak_live", result.tally.peak_live},
            {"ops_by_name", by_name},
            {"left_out", left_out_of(subject)},
            {"replayed", result.replayed.value_or(0)},
            {"unchecked", names_of(unchecked_properties(subject))},
            {"assumptions", subject.assumptions},
            {"gaps", result.gaps},
            {"notes", notes},
            {"failures", failures}};
  if (subject.model == ModelKind::allocator) json["arena"] = arena_json(result.tally, subject);
  if (entry.add_json) entry.add_json(json);
  return json;
}

}  // namespace

std::string json_document(const Json& body) {
  Json document{{"format", kFormat}};
  document.update(body);
  return document.dump(2) + "\n";
}

std::string json_error(std::string_view message) { return json_document({{"error", message}}); }

std::string json_report(std::span<const Entry> entries, std::optional<std::uint64_t> seed) {
  Json report = Json::object();
  if (seed) report["seed"] = *seed;
  Json& results = report["results"] = Json::array();
  for (const Entry& entry : entries) results.push_back(json_of(entry));
  return json_document(report);
}

}  // namespace listcheck::detail
