#include "cli/report/coverage.hpp"

#include <fmt/core.h>

#include <cmath>
#include <map>
#include <nlohmann/json.hpp>

#include "search/explain/failure_text.hpp"
#include "support/text.hpp"

namespace listcheck::detail {
namespace {

// JSON has them all.
constexpr std::size_t kMostGapsShown = 12;

// A branch counts once for each of its two ways.
struct Reach {
  std::size_t instructions = 0, instructions_reached = 0, branches = 0, branches_reached = 0;

  void add(const SurveyedInstruction& instruction) {
    ++instructions;
    instructions_reached += instruction.marks.ran ? 1 : 0;
    if (!instruction.is_branch) return;
    branches += 2;
    branches_reached += (instruction.marks.jumped ? 1 : 0) + (instruction.marks.fell_through ? 1 : 0);
  }
};

Reach reach_of(std::span<const SurveyedRoutine> routines) {
  Reach reach;
  for (const SurveyedRoutine& routine : routines) {
    for (const SurveyedInstruction& instruction : routine.instructions) reach.add(instruction);
  }
  return reach;
}

// What the instruction never did, or nothing.
std::string_view gap_of(const SurveyedInstruction& instruction) {
  if (!instruction.marks.ran) return "ran";
  if (!instruction.is_branch) return {};
  return !instruction.marks.jumped ? "jumped" : !instruction.marks.fell_through ? "fell through" : "";
}

std::string gaps_text(const SurveyedRoutine& routine) {
  std::string text;
  std::size_t count = 0;
  for (const SurveyedInstruction& each : routine.instructions) {
    if (gap_of(each).empty() || ++count > kMostGapsShown) continue;
    text += indented(fmt::format("never {:<12}  {}{}", gap_of(each),
                                 instruction_text({each.address, each.label, each.text}),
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
    gaps.push_back(
        {{"address", each.address}, {"label", each.label}, {"text", each.text}, {"never", gap_of(each)}});
  }
  return {{"name", routine.name},
          {"address", routine.address},
          {"instructions", reach.instructions},
          {"instructions_reached", reach.instructions_reached},
          {"branches", reach.branches},
          {"branches_reached", reach.branches_reached},
          {"gaps", gaps}};
}

// The lines of one file. A count is 0 or 1.
class LcovRecord {
 public:
  void add_routine(const std::string& name, const SurveyedInstruction& entry) {
    std::string field = name;
    std::replace(field.begin(), field.end(), ',', '_');
    text_ += fmt::format("FN:{0},{1}\nFNDA:{2:d},{1}\n", entry.line, field, entry.marks.ran);
    ++routines_;
    routines_reached_ += entry.marks.ran ? 1 : 0;
  }

  void add(const SurveyedInstruction& each) {
    lines_[each.line] |= each.marks.ran;
    reach_.add(each);
    for (int way = 0; each.is_branch && way < 2; ++way) {
      const bool went = way == 0 ? each.marks.jumped : each.marks.fell_through;
      branches_ += fmt::format("BRDA:{},{},{},{}\n", each.line, each.address, way,
                               !each.marks.ran ? '-'
                               : went          ? '1'
                                               : '0');
    }
  }

  std::string text(const std::string& file) const {
    std::string text =
        fmt::format("TN:\nSF:{}\n{}FNF:{}\nFNH:{}\n{}BRF:{}\nBRH:{}\n", printable(file), text_, routines_,
                    routines_reached_, branches_, reach_.branches, reach_.branches_reached);
    std::size_t reached = 0;
    for (const auto& [line, ran] : lines_) {
      text += fmt::format("DA:{},{:d}\n", line, ran);
      reached += ran ? 1 : 0;
    }
    return text + fmt::format("LF:{}\nLH:{}\nend_of_record\n", lines_.size(), reached);
  }

 private:
  std::string text_, branches_;
  std::size_t routines_ = 0, routines_reached_ = 0;
  std::map<std::uint32_t, bool> lines_;
  Reach reach_;
};

}  // namespace

std::string harvest_text(const Harvest& harvest, const std::string& folder) {
  const Stock::Count& count = harvest.count;
  std::string text = indented(
      fmt::format(
          "corpus: {} in {} ({} new{})", counted(count.useful, "useful trace"), folder,
          with_commas(count.added),
          count.removed != 0 ? fmt::format("; {} redundant removed", with_commas(count.removed)) : ""),
      "  ");
  text += fmt::format("  coverage: {}, {}", counted(count.edges, "edge"), counted(count.features, "feature"));
  if (harvest.cases != 0)
    text +=
        fmt::format("; {}, nothing new after {:.0f} s", counted(harvest.cases, "case"), harvest.last_growth);
  return text + "\n" + (harvest.code.empty() ? "" : code_text(harvest.code));
}

void add_harvest(Json& json, const Harvest& harvest) {
  const Stock::Count& count = harvest.count;
  json["cases"] = harvest.cases;
  json["corpus"] = {{"useful", count.useful}, {"added", count.added}, {"removed", count.removed}};
  Json routines = Json::array();
  for (const SurveyedRoutine& routine : harvest.code) routines.push_back(json_of(routine));
  json["coverage"] = {{"edges", count.edges},
                      {"features", count.features},
                      {"last_growth", std::round(harvest.last_growth * 10) / 10},
                      {"routines", routines}};
}

std::string lcov_records(std::span<const SurveyedRoutine> routines) {
  std::map<std::string, LcovRecord> records;
  for (const SurveyedRoutine& routine : routines) {
    for (const SurveyedInstruction& each : routine.instructions) {
      if (each.file.empty()) continue;
      if (each.address == routine.address) records[each.file].add_routine(routine.name, each);
      records[each.file].add(each);
    }
  }
  std::string text;
  for (const auto& [file, record] : records) text += record.text(file);
  return text;
}

}  // namespace listcheck::detail
