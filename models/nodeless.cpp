#include "models/nodeless.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "models/operations.hpp"
#include "support/text.hpp"

namespace listcheck::detail {
namespace {

constexpr std::uint32_t kMostGuessedBuckets = 256;

bool means(const Operation& operation, std::initializer_list<std::string_view> names) {
  return operation.row != kOwnRow &&
         std::count(names.begin(), names.end(), kBuiltIns[operation.row].name) != 0;
}

}  // namespace

std::uint32_t buckets_of_table(const SubjectSpec& subject, bool has_hash) {
  if (subject.table_slots != 0) return std::min(subject.table_slots, kMostLists);
  return has_hash ? kMostGuessedBuckets : std::min(std::bit_ceil(subject.capacity), kMostGuessedBuckets);
}

std::string fault_in_operation(const Operation& operation, const SubjectSpec& subject) {
  const std::string name = in_quotes(operation.name);
  if (subject.model == ModelKind::allocator && operation.gives == Gives::node && !operation.has_result)
    return name + " needs a result: the block's address";
  if (!subject.any_order || subject.has(Field::value)) return {};
  if (operation.takes(ParameterKind::position) ||
      (operation.gives == Gives::position && operation.has_result))
    return name + " takes or gives a position, and in any order only 'item' says what is there";
  if (means(operation, {"pop_front", "pop_back"}) && !operation.has_result)
    return "in any order, nothing shows which value " + name + " takes; describe its result, or 'item'";
  return {};
}

std::string fault_in_dropping(const SubjectSpec& subject) {
  if (subject.model == ModelKind::table) {
    if (subject.when_full != WhenFull::drop_any) return "a table has no front or back to drop";
    return subject.has(Field::key) ? "" : "nothing shows which entry is dropped; describe the entries";
  }
  const bool is_chosen = subject.when_full == WhenFull::drop_any || subject.any_order;
  return is_chosen && !subject.has(Field::value) ? "nothing shows which item is dropped; describe 'item'"
                                                 : "";
}

std::string fault_in_skipping(const SubjectSpec& subject) {
  const bool needs_it = subject.model == ModelKind::allocator && subject.skipped.has(Property::ownership);
  return needs_it ? "an allocator cannot skip ownership, since its blocks are filled" : "";
}

std::string fault_in_arena(std::span<const Block> arena, const ArenaRules& rules) {
  Word longest = 0;
  for (std::size_t index = 0; index < arena.size(); ++index) {
    if (arena[index].size == 0) return "a part of the arena is empty";
    if (index != 0 && arena[index - 1].end() > arena[index].address) return "two parts of the arena overlap";
    longest = std::max(longest, arena[index].size);
  }
  if (rules.largest > longest) {
    return fmt::format("'largest' is {}, but {} has only {}", with_commas(*rules.largest),
                       arena.size() == 1 ? "the arena" : "the longest part of the arena",
                       counted(longest, "byte"));
  }
  if (rules.least_size > longest)
    return fmt::format("the least size, {}, does not fit in the arena", with_commas(rules.least_size));
  return {};
}

std::vector<std::string> remarks_on(const SubjectSpec& subject) {
  std::vector<std::string> remarks;
  for (const Operation& operation : subject.operations) {
    const bool may_find_nothing =
        operation.gives > Gives::number && !operation.takes(ParameterKind::position);
    if (may_find_nothing && operation.has_result && !operation.has_failed && !operation.has_requires &&
        !operation.precondition)
      remarks.push_back(
          fmt::format("the answer of {} is unchecked when there is nothing to give: it has no way to fail",
                      operation.name));
    if (subject.any_order && means(operation, {"sort", "reverse", "insert_sorted", "insert_at"}))
      remarks.push_back(
          fmt::format("where {} puts the items is unchecked: the order is any", operation.name));
  }
  const bool sorts = std::any_of(subject.operations.begin(), subject.operations.end(), follows_order);
  if (subject.order != Order::ascending && !sorts)
    remarks.emplace_back("'sorted' is unused: there is no insert_sorted or sort");
  const ArenaRules& rules = subject.arena;
  if (rules.largest && *rules.largest < rules.least_size)
    remarks.emplace_back("'largest' is unused: it is below the least size");
  return remarks;
}

}  // namespace listcheck::detail
