// How much of an emulated subject's code ran.
#pragma once

#include <span>
#include <string_view>

#include "props/capabilities/coverage.hpp"

namespace listcheck::detail {

// A branch counts once for each of its two ways.
struct Reach {
  std::size_t instructions = 0, instructions_reached = 0, branches = 0, branches_reached = 0;

  void add(const SurveyedInstruction& instruction);
};

Reach reach_of(std::span<const SurveyedRoutine> routines);

// What the instruction never did: "ran", "jumped" or "fell through". Empty when it did all that it can.
std::string_view gap_of(const SurveyedInstruction& instruction);

}  // namespace listcheck::detail
