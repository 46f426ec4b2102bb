#include "props/layout.hpp"

#include <fmt/core.h>

#include "models/nouns.hpp"
#include "props/answer.hpp"
#include "props/arena/arena_layout.hpp"
#include "props/node_layout.hpp"
#include "props/values/value_layout.hpp"

namespace listcheck::detail {

void Layout::report_wrong_answer(Answer answer) {
  findings_.add(Property::result, std::nullopt, [&] {
    return "its answer: " +
           wrong_answer(operation(), last_.outcome, answer, reference_.nodes, last_.call.list());
  });
}

void Layout::blame_capacity(std::size_t first) {
  if (!was_insertion_at_capacity() || findings_.broken().has(Property::capacity)) return;
  const std::span<const Finding> found = std::span(findings_.list()).subspan(first);
  const auto contents = std::find_if(found.begin(), found.end(),
                                     [](const Finding& each) { return each.property != Property::count; });
  if (contents == found.end()) return;
  // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): adding may move the findings.
  const Finding wrong = *contents;
  findings_.add(
      Property::capacity, wrong.cell,
      [&] {
        return fmt::format("with all {} {} {} it must {}, but {}", spec_.capacity, slot_nouns(spec_),
                           spec_.has_nodes() ? "live" : "held",
                           model().changes().empty() ? "change nothing" : "drop one to make room",
                           wrong.message);
      },
      wrong.right);
}

std::unique_ptr<Layout> make_layout(const Layout::Parts& parts, Reading reading) {
  const SubjectSpec& subject = parts.subject.spec();
  if (subject.has_nodes()) return std::make_unique<NodeLayout>(parts, reading);
  if (subject.model == ModelKind::allocator) return std::make_unique<ArenaLayout>(parts, reading);
  return std::make_unique<ValueLayout>(parts, reading);
}

}  // namespace listcheck::detail
