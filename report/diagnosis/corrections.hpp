#pragma once

#include "props/capabilities/correctable.hpp"
#include "search/confirm/failure.hpp"
#include "search/contain/run_log.hpp"

namespace listcheck::detail {

// Corrections of the slips that could account for a failure: of its wrong fields and, if `suspects_call`, of
// its last operation. This runs the subject, so it belongs in a child.
std::vector<Correction> likely_corrections(Subject& subject, const Failure& failure, bool suspects_call,
                                           RunLog& log);

}  // namespace listcheck::detail
