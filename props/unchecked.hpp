#pragma once

#include <listcheck/detail/subject_spec.hpp>

namespace listcheck::detail {

// The properties that nothing described lets the checker check, and those that are skipped.
PropertySet unchecked_properties(const SubjectSpec& subject);

// Those that every step is held to.
PropertySet checked_properties(const SubjectSpec& subject);

}  // namespace listcheck::detail
