#pragma once

#include "cli/report/occasion.hpp"

namespace listcheck::detail {

// One suite for the command, and one test case for each subject, so that a case keeps its name from run to
// run.
std::string junit_report(std::span<const Entry> entries, const Occasion& occasion);

}  // namespace listcheck::detail
