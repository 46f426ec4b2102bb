#include "report/test_case.hpp"

#include <fmt/core.h>

#include <cctype>
#include <filesystem>

#include "models/trace_text.hpp"
#include "support/text.hpp"

namespace listcheck::detail {
namespace {

// Octal escapes have a fixed length, so no following digit can join one. "??" could begin a trigraph.
std::string literal(std::string_view text) {
  std::string result = "\"";
  for (const char c : text) {
    if (c == '\n') {
      result += "\\n";
    } else if (c == '"' || c == '\\' || c == '?') {
      result += {'\\', c};
    } else {
      result +=
          c >= ' ' && c <= '~' ? std::string(1, c) : fmt::format("\\{:03o}", static_cast<unsigned char>(c));
    }
  }
  return result + "\"";
}

// "soa-roots/native" as "SoaRootsNative": GoogleTest's names should have no underscores.
std::string identifier(std::string_view text, std::string_view prefix) {
  std::string name;
  bool starts_word = true;
  for (const unsigned char c : text) {
    const bool is_kept = c < 0x80 && std::isalnum(c) != 0;
    if (is_kept) name += static_cast<char>(starts_word ? std::toupper(c) : std::tolower(c));
    starts_word = !is_kept;
  }
  return name.empty() || name[0] <= '9' ? std::string(prefix) + name : name;
}

}  // namespace

std::string test_case_source(const SubjectSpec& subject, std::span<const Step> steps,
                             const std::string& trace_file, std::optional<double> hang_seconds) {
  const std::string trace = format_trace(steps, subject);
  std::string lines = trace.empty() ? " \"\"" : "";
  for (std::string_view rest = trace; !rest.empty();)
    lines += "\n      " + literal(std::string(take_line(rest)) + "\n");
  return fmt::format(R"(// Replays one trace. Build this with the files that declare the subject, and link
// listcheck::listcheck and GTest::gtest_main.
#include <gtest/gtest.h>

#include <listcheck/run.hpp>

TEST({}, {}) {{
  const char* subject = {};
  const char* trace ={};
  const listcheck::Verdict verdict = listcheck::replay(subject, trace{});
  EXPECT_TRUE(verdict.passed) << verdict.report;
}}
)",
                     identifier(subject.name, "Subject"),
                     identifier(std::filesystem::path(trace_file).stem().string(), "Trace"),
                     literal(subject.name), lines,
                     hang_seconds ? fmt::format(", {{.hang_seconds = {}}}", *hang_seconds) : "");
}

}  // namespace listcheck::detail
