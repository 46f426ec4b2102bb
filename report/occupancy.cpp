#include "report/occupancy.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "models/nouns.hpp"
#include "support/text.hpp"

namespace listcheck::detail {
namespace {

struct Requests {
  std::uint64_t granted = 0, refused = 0;
};

Requests requests_of(const Tally& tally, const SubjectSpec& subject) {
  Requests requests;
  for (std::size_t index = 0; index < subject.operations.size(); ++index) {
    if (!subject.operations[index].takes(ParameterKind::size)) continue;
    const std::uint64_t refused = std::min(tally.refused_by_operation[index], tally.by_operation[index]);
    requests.granted += tally.by_operation[index] - refused;
    requests.refused += refused;
  }
  return requests;
}

}  // namespace

std::string occupancy_text(std::uint32_t live, const SubjectSpec& subject) {
  if (subject.model == ModelKind::allocator) return counted_slots(live, subject) + " live";
  return fmt::format("{} of {} {}", with_commas(live), counted_slots(subject.capacity, subject),
                     subject.has_nodes() ? "live" : "held");
}

std::vector<std::string> arena_lines(const Tally& tally, const SubjectSpec& subject) {
  if (subject.model != ModelKind::allocator) return {};
  const Requests requests = requests_of(tally, subject);
  std::vector<std::string> lines{fmt::format("requests: {} granted, {} refused",
                                             with_commas(requests.granted), with_commas(requests.refused))};
  // Rounded down, so that 100% means all.
  if (tally.arena_bytes != 0) {
    lines.push_back(fmt::format("arena: up to {} of {} in live blocks ({}%)", with_commas(tally.peak_bytes),
                                counted(tally.arena_bytes, "byte"),
                                100 * tally.peak_bytes / tally.arena_bytes));
  }
  if (tally.peak_live >= subject.capacity)
    lines.push_back("limit: the search keeps at most " + occupancy_text(subject.capacity, subject));
  return lines;
}

Json arena_json(const Tally& tally, const SubjectSpec& subject) {
  const Requests requests = requests_of(tally, subject);
  return {{"granted", requests.granted},
          {"refused", requests.refused},
          {"peak_bytes", tally.peak_bytes},
          {"bytes", tally.arena_bytes != 0 ? Json(tally.arena_bytes) : Json()},
          {"block_limit", tally.peak_live >= subject.capacity ? Json(subject.capacity) : Json()}};
}

}  // namespace listcheck::detail
