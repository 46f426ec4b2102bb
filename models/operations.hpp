// Makes the records of a subject's operations. The rest of its description must be there already.
#pragma once

#include <listcheck/detail/built_ins.hpp>
#include <listcheck/detail/subject_spec.hpp>

namespace listcheck::detail {

// The widest range that a variable of an operation's own may have.
inline constexpr Word kMostOwnNumber = 0xFFFFFFFF;

Operation built_in_operation(std::string name, std::uint32_t row, const SubjectSpec& subject);

// Adds a parameter. One that has no variable gets a free one, and a number keeps its `least` and `most`.
// Says whether there was room.
bool add_parameter(Operation& operation, Parameter parameter, const SubjectSpec& subject);

// The names of those that were left out of this run.
std::vector<std::string> left_out_of(const SubjectSpec& subject);

// Whether `order` and `ties` bear on it.
bool follows_order(const Operation& operation);

// The first operation that can make a node in an empty list.
std::optional<std::uint16_t> plain_allocation(const SubjectSpec& subject);

// Why a trace could not spell this name of an operation or a variable. Empty if it can.
std::string fault_in_name(std::string_view name);

// Why the operation cannot tolerate this one kind of misuse. Empty if it can.
std::string fault_in_tolerating(const Operation& operation, Misuse misuse);

// Why the model could not follow the subject's `when_full`, `start` or `ties`, given its fields and
// operations. Each is empty if it can.
std::string fault_in_when_full(const SubjectSpec& subject);
std::string fault_in_start(const SubjectSpec& subject);
std::string fault_in_ties(const SubjectSpec& subject);

}  // namespace listcheck::detail
