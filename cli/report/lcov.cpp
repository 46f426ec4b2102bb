#include "cli/report/lcov.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "cli/report/reach.hpp"
#include "support/text.hpp"

namespace listcheck::detail {
namespace {

// The lines of one file. A count is 0 or 1.
class LcovRecord {
 public:
  void add_routine(const std::string& name, const SurveyedInstruction& entry) {
    std::string field = name;
    std::replace(field.begin(), field.end(), ',', '_');
    functions_ += fmt::format("FN:{0},{1}\nFNDA:{2:d},{1}\n", entry.line, field, entry.marks.ran);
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
  std::map<std::uint32_t, bool> lines_;
  Reach reach_;
};

}  // namespace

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
