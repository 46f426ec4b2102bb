#include "search/gaps.hpp"

#include <fmt/core.h>

#include <listcheck/detail/built_ins.hpp>
#include <numeric>

#include "models/nouns.hpp"
#include "support/text.hpp"

namespace listcheck::detail {
namespace {

// A search dwells at empty and at full on purpose, so a healthy one has many calls refused.
constexpr double kMostWasted = 0.75;
constexpr std::size_t kMostListsNamed = 4;

// Headers and padding may well take three bytes of every four.
std::string arena_gap(const Tally& tally) {
  if (tally.arena_bytes == 0 || tally.peak_bytes >= tally.arena_bytes / 4) return {};
  return fmt::format("the arena was never near full: at most {} of {} were in live blocks",
                     with_commas(tally.peak_bytes), counted(tally.arena_bytes, "byte"));
}

std::string pool_gap(const Tally& tally, const SubjectSpec& subject) {
  if (subject.model == ModelKind::allocator) return arena_gap(tally);
  if (tally.peak_live < subject.capacity) {
    return fmt::format("the {} was never full: at most {} of {} were {}",
                       subject.has_nodes() ? "pool" : kModelNames[static_cast<std::size_t>(subject.model)],
                       with_commas(tally.peak_live), counted_slots(subject.capacity, subject),
                       subject.has_nodes() ? "live" : "held");
  }
  // `when_full`, or skipping `capacity`, says that the code has no limit.
  if (subject.free < FreeKind::caller || subject.skipped.has(Property::capacity) ||
      subject.when_full != WhenFull::refuse)
    return {};
  const std::string bound = counted(subject.capacity, "node");
  if (subject.free == FreeKind::caller) {
    return fmt::format(
        "an allocation at the capacity was never tried: the caller supplies the nodes, and has only {}. "
        "If the code has no limit of its own, let when_full be grow",
        bound);
  }
  return fmt::format(
      "an allocation from a full pool was never tried: without handle(index) the nodes are taken to be on "
      "the heap, and the search stops at {}. If the code has a limit, give handle(index); if not, let "
      "when_full be grow",
      bound);
}

bool ever_succeeded(const Tally& tally, std::size_t operation) {
  return tally.by_operation[operation] > tally.refused_by_operation[operation];
}

std::string freeing_gap(const Tally& tally, const SubjectSpec& subject) {
  if (tally.has_freed != 0 || subject.when_full > WhenFull::grow) return {};
  bool has_left_out = false;
  std::vector<std::string> names;
  for (std::size_t index = 0; index < subject.operations.size(); ++index) {
    if (!subject.operations[index].frees()) continue;
    if (ever_succeeded(tally, index)) return {};
    has_left_out |= subject.operations[index].is_left_out;
    if (!subject.operations[index].is_left_out) names.push_back(subject.operations[index].name);
  }
  const bool holds_values = !subject.has_nodes() && subject.model != ModelKind::allocator;
  const std::string nothing =
      fmt::format("nothing ever {} {}", holds_values ? "removed an" : "freed a", slot_noun(subject));
  if (!names.empty()) return fmt::format("{}: {} never succeeded", nothing, join(names, ", "));
  if (has_left_out) return nothing + ": the operations that free one are left out";
  for (const BuiltIn& each : kBuiltIns) {
    if (each.model == subject.model &&
        (each.growth == Growth::frees_one || each.growth == Growth::frees_many))
      names.emplace_back(each.name);
  }
  return fmt::format("{}: no operation frees one. Those that would are named {}", nothing, join(names, ", "));
}

// One that never ran at all makes the search incomplete.
std::string operations_gap(const Tally& tally, const SubjectSpec& subject, bool but_for_freeing) {
  std::vector<std::string> names;
  for (std::size_t index = 0; index < subject.operations.size(); ++index) {
    const Operation& operation = subject.operations[index];
    if (tally.by_operation[index] != 0 && !ever_succeeded(tally, index) &&
        !(but_for_freeing && operation.frees()))
      names.push_back(operation.name);
  }
  if (names.empty()) return {};
  return fmt::format("{} never succeeded: each call was refused, or had nothing to work on",
                     join(names, ", "));
}

std::string waste_gap(const Tally& tally) {
  const auto& by_operation = tally.refused_by_operation;
  const double refused = std::accumulate(by_operation.begin(), by_operation.end(), 0.0);
  const auto skipped = static_cast<double>(tally.skipped);
  const double all = static_cast<double>(tally.operations()) + skipped;
  if (refused + skipped <= kMostWasted * all) return {};
  return fmt::format("most calls did nothing: {:.0f}% were refused, and {:.0f}% skipped as not allowed",
                     100 * refused / all, 100 * skipped / all);
}

std::string lists_gap(const Tally& tally, const SubjectSpec& subject) {
  std::vector<std::string> names;
  std::uint32_t unused = 0;
  for (std::uint32_t list = 0; list < subject.lists; ++list) {
    if (tally.list_was_used[list] == 0 && ++unused <= kMostListsNamed) names.push_back(std::to_string(list));
  }
  // All of them: this search does not keep track.
  if (unused == 0 || unused == subject.lists || !subject.has_nodes()) return {};
  return fmt::format("{} of {} went unused, and never held a node: {}{}", with_commas(unused),
                     counted(subject.lists, subject.model == ModelKind::map ? "bucket" : "list"),
                     join(names, ", "), unused > kMostListsNamed ? ", ..." : "");
}

}  // namespace

std::vector<std::string> gaps_of(const Tally& tally, const SubjectSpec& subject) {
  const std::string freeing = freeing_gap(tally, subject);
  std::vector<std::string> gaps{pool_gap(tally, subject), freeing,
                                operations_gap(tally, subject, !freeing.empty()), waste_gap(tally),
                                lists_gap(tally, subject)};
  std::erase(gaps, "");
  return gaps;
}

}  // namespace listcheck::detail
