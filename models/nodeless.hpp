// The rules for describing a sequence, a table or an allocator, which adapters and descriptors share.
#pragma once

#include <listcheck/detail/subject.hpp>

namespace listcheck::detail {

// How many buckets the search takes a table to have. Without a hash, it takes the key's remainder for one.
std::uint32_t buckets_of_table(const SubjectSpec& subject, bool has_hash);

// Why the model could not follow what is described. Each is empty if it can.
std::string fault_in_operation(const Operation& operation, const SubjectSpec& subject);
std::string fault_in_dropping(const SubjectSpec& subject);
std::string fault_in_skipping(const SubjectSpec& subject);
// `arena` is in rising order.
std::string fault_in_arena(std::span<const Block> arena, const ArenaRules& rules);

// What is described but goes unchecked, as assumptions.
std::vector<std::string> remarks_on(const SubjectSpec& subject);

}  // namespace listcheck::detail
