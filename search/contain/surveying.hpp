#pragma once

#include <listcheck/detail/subject.hpp>

namespace listcheck::detail {

// Gives a native subject with a pool its FieldSources, once. The experiments run in children, and a field
// that does not survive them is left without sources, to be read in full at every step.
void survey_fields(Subject& subject);

}  // namespace listcheck::detail
