#include "report/html/html.hpp"

#include "models/trace_text.hpp"
#include "props/names.hpp"
#include "props/unchecked.hpp"
#include "report/html/frames.hpp"
#include "report/markup.hpp"
#include "report/occupancy.hpp"
#include "report/text/failure_text.hpp"
#include "support/text.hpp"

namespace listcheck::detail {
namespace {

Json printable_all(std::span<const std::string> texts) {
  Json json = Json::array();
  for (const std::string& text : texts) json.push_back(printable(text));
  return json;
}

Json json_of(const SourceText& source) {
  if (source.file.empty()) return {};
  return printable(source_line_text(source));
}

Json json_of(const Executed& instruction) {
  return {{"address", instruction.address},        {"bank", instruction.bank},
          {"label", printable(instruction.label)}, {"text", printable(instruction.text)},
          {"registers", instruction.registers},    {"writes", printable(instruction.writes)},
          {"source", json_of(instruction.source)}};
}

Json json_of(const Evidence& evidence) {
  return {{"property", name_of(evidence.finding.property)},
          {"message", printable(evidence.finding.message)},
          {"hasCell", evidence.finding.cell.has_value()},
          {"place", printable(evidence.place)},
          {"instruction", evidence.instruction ? json_of(*evidence.instruction) : Json()}};
}

Json json_of(const Failure& failure, Target& target, const TextStyle& style) {
  const SubjectSpec& subject = target.spec();
  Json evidence = Json::array(), executed = Json::array();
  for (const Evidence& each : failure.evidence) evidence.push_back(json_of(each));
  const bool spins = failure.signature() == Property::termination;
  for (const Executed& instruction : spins ? with_loops_folded(failure.executed) : failure.executed)
    executed.push_back(json_of(instruction));
  return {{"properties", names_of(failure.broken)},
          {"headline", headline(failure, subject)},
          {"diagnosis", printable(failure.diagnosis)},
          {"evidence", evidence},
          {"executed", executed},
          {"output", indented(failure.output, "")},
          {"trace", indented(format_trace(failure.steps, subject), "")},
          {"file", printable(failure.file)},
          {"isUnfinished", failure.is_unfinished},
          {"command", printable(style.replay_command("/dev/stdin"))},
          {"replay", frames_of(target.sandbox, failure)}};
}

Json json_of(const Entry& entry, const RunContext& context) {
  const SubjectSpec& subject = entry.target.spec();
  const Result& result = entry.result;
  Json operations = Json::array(), failures = Json::array();
  for (std::size_t index = 0; index < subject.operations.size(); ++index) {
    if (subject.operations[index].is_left_out) continue;
    operations.push_back(
        {{"name", printable(subject.operations[index].name)}, {"count", result.tally.by_operation[index]}});
  }
  for (const Failure& failure : result.failures)
    failures.push_back(json_of(failure, entry.target, context.style_for(entry)));

  Json json{{"name", printable(subject.name)},
            {"status", name_of(result.status())},
            {"capacity", subject.capacity},
            {"seconds", result.seconds},
            {"peak", occupancy_text(result.tally.peak_live, subject)},
            {"operations", operations},
            {"checked", names_of(checked_properties(subject))},
            {"unchecked", names_of(unchecked_properties(subject))},
            {"assumptions", printable_all(subject.assumptions)},
            {"incomplete", printable(result.why_incomplete)},
            {"replayed", result.replayed},
            {"gaps", printable_all(result.gaps)},
            {"notes", printable_all(result.notes)},
            {"errors", printable_all(result.errors)},
            {"text", indented(entry.text, "")},
            {"failures", failures}};
  if (subject.model == ModelKind::allocator) json["arena"] = arena_json(result.tally, subject);
  if (entry.trace && result.failures.empty()) json["replay"] = frames_of(entry.target.sandbox, *entry.trace);
  const Json charts = Json::parse(entry.charts);
  json["profile"] = charts.is_object() ? charts : Json::object();
  return json;
}

// Without a '<', nothing in it can end the script element that holds it.
std::string script_text(const Json& json) {
  std::string text;
  for (const char c : json.dump()) {
    if (c == '<') {
      text += "\\u003c";
    } else {
      text += c;
    }
  }
  return text;
}

}  // namespace

std::string html_report(std::span<const Entry> entries, const RunContext& context) {
  Json data{{"command", context.command}, {"subjects", Json::array()}};
  // As text, because a script's numbers have only 53 bits.
  if (context.seed) data["seed"] = std::to_string(*context.seed);
  std::string text;
  for (const Entry& entry : entries) {
    data["subjects"].push_back(json_of(entry, context));
    text += result_text(entry.result, entry.target.spec(), context.style_for(entry)) + entry.text + "\n";
  }

  std::string page;
  std::string_view rest = page_template();
  const auto fill = [&](std::string_view place, const std::string& content) {
    const std::size_t at = rest.find(place);
    page.append(rest.substr(0, at)).append(content);
    rest.remove_prefix(at + place.size());
  };
  fill("{{text}}", markup_text(text));
  fill("{{data}}", script_text(data));
  return page.append(rest);
}

}  // namespace listcheck::detail
