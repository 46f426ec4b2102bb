#pragma once

#include "props/capabilities/correctable.hpp"
#include "search/contain/board.hpp"
#include "search/explain/failure.hpp"

namespace listcheck::detail {

// Corrections of the slips that could account for a failure: of its wrong fields and, if `doubts_call`, of
// its last operation. This runs the subject, so it belongs in a child.
std::vector<Correction> likely_corrections(Subject& subject, const Failure& failure, bool doubts_call,
                                           Board& board);

}  // namespace listcheck::detail
