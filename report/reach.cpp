#include "report/reach.hpp"

namespace listcheck::detail {

void Reach::add(const SurveyedInstruction& instruction) {
  ++instructions;
  instructions_reached += instruction.marks.ran ? 1 : 0;
  if (!instruction.is_branch) return;
  branches += 2;
  branches_reached += (instruction.marks.jumped ? 1 : 0) + (instruction.marks.fell_through ? 1 : 0);
}

Reach reach_of(std::span<const SurveyedRoutine> routines) {
  Reach reach;
  for (const SurveyedRoutine& routine : routines) {
    for (const SurveyedInstruction& instruction : routine.instructions) reach.add(instruction);
  }
  return reach;
}

std::string_view gap_of(const SurveyedInstruction& instruction) {
  if (!instruction.marks.ran) return "ran";
  if (!instruction.is_branch) return {};
  return !instruction.marks.jumped ? "jumped" : !instruction.marks.fell_through ? "fell through" : "";
}

}  // namespace listcheck::detail
