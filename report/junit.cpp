#include "report/junit.hpp"

#include <fmt/core.h>

#include <ctime>

#include "props/names.hpp"
#include "report/markup.hpp"
#include "report/text/failure_text.hpp"
#include "report/text/result_text.hpp"
#include "support/text.hpp"

namespace listcheck::detail {
namespace {

std::string attribute(std::string_view text) { return markup_text(printable(text)); }

bool is_error(const Result& result) {
  return result.failures.empty() && (result.status() == Status::incomplete || !result.errors.empty());
}

// Readers show a case's first failure alone, so one element holds them all.
std::string outcome_element(const Entry& entry, const RunContext& context) {
  const Result& result = entry.result;
  const SubjectSpec& subject = entry.target.spec();
  std::string text = result_text(result, subject, context.style_for(entry)) + entry.text;
  for (const std::string& error : result.errors) text += indented(error, "  ");
  const auto element = [&](std::string_view name, std::string_view type, std::string_view message) {
    return fmt::format("<{0} type=\"{1}\" message=\"{2}\">{3}</{0}>", name, type, attribute(message),
                       markup_text(text));
  };
  if (!result.failures.empty()) {
    const Failure& first = result.failures.front();
    return element("failure", name_of(first.signature()),
                   headline(first, subject) + ": " + message_of(first));
  }
  if (!result.errors.empty()) return element("error", "error", result.errors.front());
  if (is_error(result)) return element("error", "incomplete", result.why_incomplete);
  return "<system-out>" + markup_text(text) + "</system-out>";
}

std::string timestamp() {
  const std::time_t time = std::time(nullptr);
  std::tm parts{};
  char text[32];
  return {text, std::strftime(text, sizeof text, "%Y-%m-%dT%H:%M:%S", ::gmtime_r(&time, &parts))};
}

}  // namespace

std::string junit_report(std::span<const Entry> entries, const RunContext& context) {
  const std::string suite = attribute("listcheck." + context.command);
  std::size_t failures = 0, errors = 0;
  double seconds = 0;
  std::string cases;
  for (const Entry& entry : entries) {
    failures += entry.result.failures.empty() ? 0 : 1;
    errors += is_error(entry.result) ? 1 : 0;
    seconds += entry.result.seconds;
    cases += fmt::format(
        "    <testcase classname=\"{}\" name=\"{}\" time=\"{:.3f}\">\n      {}\n    </testcase>\n", suite,
        attribute(entry.target.spec().name), entry.result.seconds, outcome_element(entry, context));
  }
  const std::string totals = fmt::format(R"(tests="{}" failures="{}" errors="{}" time="{:.3f}")",
                                         entries.size(), failures, errors, seconds);
  std::string text = fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"listcheck\" {0}>\n"
      "  <testsuite name=\"{1}\" {0} skipped=\"0\" timestamp=\"{2}\">\n",
      totals, suite, timestamp());
  if (context.seed)
    text +=
        fmt::format("    <properties><property name=\"seed\" value=\"{}\"/></properties>\n", *context.seed);
  return text + cases + "  </testsuite>\n</testsuites>\n";
}

}  // namespace listcheck::detail
