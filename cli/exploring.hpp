// What prove and cycles share.
#pragma once

#include "cli/output/reporter.hpp"
#include "search/prove/explore.hpp"

namespace listcheck::detail {

// From the flags, with a progress line. `subject` must outlive the result.
ExploreOptions exploring(const Options& options, const Reporter& reporter, const SubjectSpec& subject);

std::string assumed_lines(const std::vector<std::string>& assumptions);

}  // namespace listcheck::detail
