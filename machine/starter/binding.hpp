// Finds where each routine takes its arguments, by trying every place that it depends on.
#pragma once

#include "machine/starter/structure.hpp"

namespace listcheck::detail::starter {

// A structure, and how well the routines keep to it.
struct Fit {
  Structure structure;
  std::vector<BoundRoutine> routines;
  double score = 0;  // the sum of their rates
  double worst = 0;
};

Fit bind_routines(const Context& context, const Structure& structure,
                  std::span<const Routine* const> routines);

}  // namespace listcheck::detail::starter
