#include "cli/output/campaign_summary.hpp"

#include <fmt/core.h>

#include <cmath>

#include "report/reach.hpp"
#include "report/text/failure_text.hpp"
#include "support/text.hpp"

namespace listcheck::detail {
namespace {

// JSON has them all.
constexpr std::size_t kMostGapsShown = 12;

std::string gaps_text(const SurveyedRoutine& routine) {
  std::string text;
  std::size_t count = 0;
  for (const SurveyedInstruction& each : routine.instructions) {
    if (gap_of(each).empty() || ++count > kMostGapsShown) continue;
    text += indented(
        fmt::format("never {:<12}  {}{}", gap_of(each),
                    instruction_text(
                        {.address = each.address, .label = each.label, .text = each.text, .bank = each.bank}),
                    each.file.empty() ? "" : fmt::format("  ({}:{})", each.file, each.line)),
        "      ");
  }
  return count > kMostGapsShown ? text + fmt::format("      and {} more\n", count - kMostGapsShown) : text;
}

std::string code_text(std::span<const SurveyedRoutine> routines) {
  const Reach all = reach_of(routines);
  std::string text = fmt::format(
      "  reached: {} of {}, {} of {} ways out of branches\n", with_commas(all.instructions_reached),
      counted(all.instructions, "instruction"), with_commas(all.branches_reached), with_commas(all.branches));
  std::size_t width = 0;
  for (const SurveyedRoutine& routine : routines) width = std::max(width, routine.name.size());
  for (const SurveyedRoutine& routine : routines) {
    const Reach reach = reach_of({&routine, 1});
    text +=
        fmt::format("    {:<{}}  {:>3} of {:<3}  {:>3} of {}\n", routine.name, width,
                    reach.instructions_reached, reach.instructions, reach.branches_reached, reach.branches) +
        gaps_text(routine);
  }
  return text;
}

Json json_of(const SurveyedRoutine& routine) {
  const Reach reach = reach_of({&routine, 1});
  Json gaps = Json::array();
  for (const SurveyedInstruction& each : routine.instructions) {
    if (gap_of(each).empty()) continue;
    gaps.push_back({{"address", each.address},
                    {"bank", each.bank},
                    {"label", each.label},
                    {"text", each.text},
                    {"never", gap_of(each)}});
  }
  return {{"name", routine.name},
          {"address", routine.address},
          {"bank", routine.bank},
          {"instructions", reach.instructions},
          {"instructions_reached", reach.instructions_reached},
          {"branches", reach.branches},
          {"branches_reached", reach.branches_reached},
          {"gaps", gaps}};
}

}  // namespace

std::string campaign_text(const CampaignResult& outcome, const std::string& folder) {
  const WorkingCorpus::Count& count = outcome.count;
  std::string text = indented(
      fmt::format(
          "corpus: {} in {} ({} new{})", counted(count.useful, "useful trace"), folder,
          with_commas(count.added),
          count.removed != 0 ? fmt::format("; {} redundant removed", with_commas(count.removed)) : ""),
      "  ");
  text += fmt::format("  coverage: {}, {}", counted(count.edges, "edge"), counted(count.features, "feature"));
  if (outcome.cases != 0)
    text +=
        fmt::format("; {}, nothing new after {:.0f} s", counted(outcome.cases, "case"), outcome.last_growth);
  return text + "\n" + (outcome.code.empty() ? "" : code_text(outcome.code));
}

void add_campaign(Json& json, const CampaignResult& outcome) {
  const WorkingCorpus::Count& count = outcome.count;
  json["cases"] = outcome.cases;
  json["corpus"] = {{"useful", count.useful}, {"added", count.added}, {"removed", count.removed}};
  Json routines = Json::array();
  for (const SurveyedRoutine& routine : outcome.code) routines.push_back(json_of(routine));
  json["coverage"] = {{"edges", count.edges},
                      {"features", count.features},
                      {"last_growth", std::round(outcome.last_growth * 10) / 10},
                      {"routines", routines}};
}

}  // namespace listcheck::detail
