// The parts of a starter descriptor. A guess that could make sound code look broken is asked for, not made.
#pragma once

#include <listcheck/detail/vocabulary.hpp>
#include <string_view>
#include <vector>

#include "machine/starter/sheet.hpp"
#include "machine/starter/survey.hpp"

namespace listcheck::detail {

// layout.cpp
ModelKind guess_model(const Survey& survey);
// Writes [nodes], [lists] and [free].
struct LayoutFacts {
  bool has_pointers = false;
  bool has_several_lists = false;
};
LayoutFacts propose_layout(const Survey& survey, ModelKind model, Sheet& sheet);

// routines.cpp
struct ProposedRoutine {
  std::string_view operation;  // "add" or "move" where the name does not say to which end
  const Name* name = nullptr;
};
std::vector<ProposedRoutine> choose_routines(const Survey& survey, ModelKind model);
void propose_operations(const Survey& survey, ModelKind model, const std::vector<ProposedRoutine>& routines,
                        LayoutFacts layout, bool is_c, Sheet& sheet);

}  // namespace listcheck::detail
