// Gathers what a checker knows of a failure in the child, and carries it to the parent.
#pragma once

#include "props/checker.hpp"
#include "search/confirm/failure.hpp"
#include "search/contain/child.hpp"

namespace listcheck::detail {

// After the failing step, which the subject has recorded.
std::string pack_evidence(Checker& checker);
void unpack_evidence(std::string_view message, const SubjectSpec& subject, Failure& failure);

// For a child that did not live to tell.
Evidence evidence_of(const Ending& ending, std::string_view output, double hang_seconds);

}  // namespace listcheck::detail
