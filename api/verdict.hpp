#pragma once

#include <listcheck/run.hpp>

#include "search/result.hpp"

namespace listcheck::detail {

Verdict verdict_of(const Result& result, const SubjectSpec& subject);

}  // namespace listcheck::detail
