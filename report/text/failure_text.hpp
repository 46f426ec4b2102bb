// A failure in words. Text that came from a subject is made printable here.
#pragma once

#include "report/text/path_text.hpp"
#include "search/confirm/failure.hpp"

namespace listcheck::detail {

// The failing operation's name, or "init".
std::string failing_operation(const Failure& failure, const SubjectSpec& subject);

// "ownership at step 2, remove".
std::string headline(const Failure& failure, const SubjectSpec& subject);

// "$0812 spr_add+18: sta spr_next,x".
std::string instruction_text(const Executed& instruction);

// One line on the signature: what was expected and found, and the instruction at fault.
std::string message_of(const Failure& failure);

// Each finding, and where it lies. Lines are indented by two.
std::string evidence_text(const Failure& failure);

// The path that the call took, unless one instruction is to blame, and what the subject printed.
std::string path_and_output_text(const Failure& failure);

}  // namespace listcheck::detail
