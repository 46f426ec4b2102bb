#pragma once

#include <listcheck/detail/description.hpp>

namespace listcheck::detail {

// The properties that nothing described lets the checker check, and those that are skipped.
PropertySet unchecked_properties(const Description& subject);

// Those that every step is held to.
PropertySet checked_properties(const Description& subject);

}  // namespace listcheck::detail
