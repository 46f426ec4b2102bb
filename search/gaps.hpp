#pragma once

#include "search/contain/run_log.hpp"

namespace listcheck::detail {

// In plain words, each thing that a reader would take a pass to cover and that this search never tried.
std::vector<std::string> gaps_of(const Tally& tally, const SubjectSpec& subject);

}  // namespace listcheck::detail
