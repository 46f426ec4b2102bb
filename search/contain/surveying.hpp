#pragma once

#include <listcheck/detail/subject.hpp>

namespace listcheck::detail {

// Gives a native subject with a pool its FieldSources, once. The experiments run in children, and a field
// that does not survive them is left without sources, to be read in full at every step. So only speed is lost
// where `hang_seconds` is too short.
void survey_fields(Subject& subject, double hang_seconds);

}  // namespace listcheck::detail
