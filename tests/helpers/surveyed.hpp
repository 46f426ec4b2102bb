#pragma once

#include "props/native/field_sources.hpp"
#include "search/contain/surveying.hpp"

namespace listcheck::detail {

// A Sandbox does this too, but not in a program with ASan that listcheck_add has not built.
inline Subject& surveyed(Subject& subject) {
  survey_fields(subject, 1);
  return subject;
}

}  // namespace listcheck::detail
