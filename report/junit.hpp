#pragma once

#include "report/run_context.hpp"

namespace listcheck::detail {

// One suite for the command, and one test case for each subject, so that a case keeps its name from run to
// run.
std::string junit_report(std::span<const Entry> entries, const RunContext& context);

}  // namespace listcheck::detail
