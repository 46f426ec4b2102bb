#pragma once

#include <listcheck/detail/subject_spec.hpp>
#include <vector>

#include "models/sequence.hpp"

namespace listcheck::detail {

// The order of a free list from its head, or of a free stack from entry 0, as adopted from the subject.
struct FreeOrder {
  Sequence nodes;
  // Those that the current step freed, in no order. They may have joined `nodes` already, on a guess.
  std::vector<Slot> just_released;
  Word null = 0;

  // A queue may run either way, so the first allocation of a trace shows which end gives nodes.
  bool takes_from_back = false;
  bool has_taken = false;

  // The end at which `reuse` wants a freed node.
  bool returns_to_back(Reuse reuse) const { return takes_from_back == (reuse == Reuse::lifo); }

  // The node that `reuse` wants an allocation to take, given that it took `slot`.
  Slot due(Slot slot) {
    const auto end = [&](bool back) { return back ? nodes.back() : nodes.front(); };
    if (!has_taken && end(takes_from_back) != slot && end(!takes_from_back) == slot)
      takes_from_back = !takes_from_back;
    has_taken = true;
    return end(takes_from_back);
  }
};

// Whether there is a free list or stack to check.
inline bool keeps_free_order(const SubjectSpec& subject) {
  return (subject.free == FreeKind::list || subject.free == FreeKind::stack) &&
         !subject.skipped.has(Property::ownership);
}

}  // namespace listcheck::detail
