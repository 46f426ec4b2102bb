#pragma once

#include "search/shrink/attempts.hpp"

namespace listcheck::detail {

// What the best trace says about where its fault lies.
struct Clues {
  explicit Clues(const Attempts& attempts);

  // The step that last put a node in the slot, or else the last that made any.
  const Step& maker_of(Slot slot) const { return makers[slot] ? *makers[slot] : last_allocation; }

  Step failing;
  Step last_allocation;
  std::vector<std::optional<Step>> makers;  // by slot
  std::vector<Slot> suspects;               // the likeliest first
  std::uint16_t list = 0;                   // the failing step's
  std::uint16_t other_list = 0;             // the same, where there is only one
  bool sorts = false;                       // values decide places, or are all that tells items apart
  std::size_t allocations = 0;
  std::size_t frees = 0;  // before the failing step; a sweep counts as the whole pool
};

// One allocation repeated, which is the shortest way to a slot or to a count.
struct Fill {
  Steps steps;
  std::vector<Slot> slots;       // that each step takes
  std::vector<Word> spare_keys;  // for a map: unused ones, in the failing step's bucket and out of it
  bool is_one_chain = false;     // which is slow to replay
};

// The ways to fill, the plainest first. A fill that fails by itself is tried as a candidate.
std::vector<Fill> fills_for(Attempts& attempts, const Clues& clues, std::size_t most);

// How many of a fill's steps it takes to reach each suspect, and then other telling lengths.
std::vector<std::size_t> telling_counts(const Fill& fill, const Clues& clues);

}  // namespace listcheck::detail
