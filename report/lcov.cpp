#include "report/lcov.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "report/reach.hpp"
#include "support/text.hpp"

namespace listcheck::detail {
namespace {

// With its bank in bits 16 and up.
std::uint32_t place_of(const SurveyedInstruction& instruction) {
  return instruction.bank.value_or(0) << 16 | instruction.address;
}

// The lines of one file. A count is 0 or 1.
class LcovRecord {
 public:
  void add_routine(const std::string& name, const SurveyedInstruction& entry) {
    std::string field = name;
    std::replace(field.begin(), field.end(), ',', '_');
    // LCOV knows a function by its name alone.
    if (!names_.insert(field).second) field += fmt::format("@{:04X}", place_of(entry));
    functions_ += fmt::format("FN:{0},{1}\nFNDA:{2:d},{1}\n", entry.line, field, entry.marks.ran);
    ++routines_;
    routines_reached_ += entry.marks.ran ? 1 : 0;
  }

  void add(const SurveyedInstruction& each) {
    lines_[each.line] |= each.marks.ran;
    reach_.add(each);
    for (int way = 0; each.is_branch && way < 2; ++way) {
      const bool went = way == 0 ? each.marks.jumped : each.marks.fell_through;
      branches_ += fmt::format("BRDA:{},{},{},{}\n", each.line, place_of(each), way,
                               !each.marks.ran ? '-'
                               : went          ? '1'
                                               : '0');
    }
  }

  std::string text(const std::string& file) const {
    std::string text =
        fmt::format("TN:\nSF:{}\n{}FNF:{}\nFNH:{}\n{}BRF:{}\nBRH:{}\n", printable(file), functions_,
                    routines_, routines_reached_, branches_, reach_.branches, reach_.branches_reached);
    std::size_t reached = 0;
    for (const auto& [line, ran] : lines_) {
      text += fmt::format("DA:{},{:d}\n", line, ran);
      reached += ran ? 1 : 0;
    }
    return text + fmt::format("LF:{}\nLH:{}\nend_of_record\n", lines_.size(), reached);
  }

 private:
  std::string functions_, branches_;
  std::size_t routines_ = 0, routines_reached_ = 0;
  std::set<std::string> names_;
  std::map<std::uint32_t, bool> lines_;
  Reach reach_;
};

// An instruction without a line of its own counts with the one before it, under the same label.
std::vector<SurveyedInstruction> with_gaps_filled(std::vector<SurveyedInstruction> code) {
  constexpr std::uint32_t kLongestInstruction = 4;
  for (std::size_t index = 1; index < code.size(); ++index) {
    SurveyedInstruction& each = code[index];
    const SurveyedInstruction& before = code[index - 1];
    if (each.line != 0 || each.address - before.address > kLongestInstruction ||
        each.label.find('+') == std::string::npos)
      continue;
    each.path = before.path;
    each.line = before.line;
  }
  return code;
}

}  // namespace

std::vector<std::string> missing_sources(std::span<const SurveyedRoutine> routines) {
  std::set<std::string> files;
  for (const SurveyedRoutine& routine : routines) {
    for (const SurveyedInstruction& each : routine.instructions) {
      if (!each.file.empty() && each.path.empty()) files.insert(printable(each.file));
    }
  }
  return {files.begin(), files.end()};
}

std::string lcov_records(std::span<const SurveyedRoutine> routines) {
  std::map<std::string, LcovRecord> records;
  for (const SurveyedRoutine& routine : routines) {
    const SurveyedInstruction* entry = nullptr;
    const std::vector<SurveyedInstruction> code = with_gaps_filled(routine.instructions);
    for (const SurveyedInstruction& each : code) {
      if (each.path.empty()) continue;
      // A prologue may have no line.
      if (entry == nullptr && each.address >= routine.address) entry = &each;
      records[each.path].add(each);
    }
    if (entry != nullptr) records[entry->path].add_routine(routine.name, *entry);
  }
  std::string text;
  for (const auto& [file, record] : records) text += record.text(file);
  return text;
}

}  // namespace listcheck::detail
