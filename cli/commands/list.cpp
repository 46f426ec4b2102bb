#include <fmt/core.h>

#include <listcheck/detail/catalog.hpp>

#include "cli/command.hpp"
#include "cli/output/console.hpp"
#include "report/json.hpp"
#include "support/text.hpp"

namespace listcheck::detail {
namespace {

std::string as_json() {
  Json subjects = Json::array();
  for (const CatalogEntry& entry : catalog())
    subjects.push_back({{"name", entry.name}, {"faulty", entry.faulty}, {"summary", entry.summary}});
  return json_document({{"subjects", subjects}});
}

std::string as_text() {
  std::size_t width = 0;
  for (const CatalogEntry& entry : catalog()) width = std::max(width, entry.name.size());
  std::string text;
  for (const CatalogEntry& entry : catalog()) {
    const std::string line =
        fmt::format("{:<{}}  {}  {}", entry.name, width, entry.faulty ? "faulty" : "sound ", entry.summary);
    text += printable(trim(line)) + "\n";
  }
  return text;
}

Exit run_list(const Options& options) {
  print(options.json ? as_json() : as_text());
  return Exit::held;
}

}  // namespace

Command list_command() {
  return {.name = "list",
          .summary = "Name the subjects that this program carries",
          .flags = {"--json"},
          .gives_verdict = false,
          .examples = {"list"},
          .run = run_list};
}

}  // namespace listcheck::detail
