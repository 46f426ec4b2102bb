// What reports call the things that a model holds.
#pragma once

#include <listcheck/detail/subject_spec.hpp>

namespace listcheck::detail {

// "node", "item", "entry" or "block".
std::string_view slot_noun(const SubjectSpec& subject);
// "nodes", "items", "entries" or "blocks".
std::string_view slot_nouns(const SubjectSpec& subject);
// "1 entry", "1,024 entries".
std::string counted_slots(std::uint64_t count, const SubjectSpec& subject);

}  // namespace listcheck::detail
