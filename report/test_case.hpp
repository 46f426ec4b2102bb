#pragma once

#include <listcheck/detail/subject_spec.hpp>
#include <optional>
#include <span>

#include "models/step.hpp"

namespace listcheck::detail {

// The source of a GoogleTest case that replays the trace on the subject of this name. The case is named after
// the subject and the trace's file.
std::string test_case_source(const SubjectSpec& subject, std::span<const Step> steps,
                             const std::string& trace_file, std::optional<double> hang_seconds);

}  // namespace listcheck::detail
