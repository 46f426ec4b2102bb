// The coverage of native subjects that were compiled as cmake/ListcheckFuzzer.cmake does it.
#pragma once

#include "fuzz/engine/feedback.hpp"

namespace listcheck::detail {

bool has_native_coverage();

// Between these two, comparisons go to `feedback`. The second adds the edges that ran.
void begin_native_coverage(Feedback& feedback);
void end_native_coverage(Feedback& feedback);

// libFuzzer reads the edges too, unless they are forgotten first.
void forget_native_edges();

}  // namespace listcheck::detail
