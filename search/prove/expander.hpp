// The child's half of a proof. It is sent a run of states as two ids, takes every step from each, and answers
// with messages whose first byte is their kind. Asked for kNoState, it gives the state after init.
//
// Before each step, the log's case_index has the state and its first step has the step, with a loose name.
#pragma once

#include "search/contain/child.hpp"
#include "search/prove/explore.hpp"
#include "search/prove/state_set.hpp"

namespace listcheck::detail {

enum class ExpanderMessage : char {
  states = 's',    // records of those that seem new, in the order found
  alphabet = 'a',  // with the defaults filled in: the values, the keys and the sizes
  noise = 'n',     // new NoiseNotes
  done = 'd',      // for each operation: its least and most cycles, and the record of the first to take most
  outgrown = 'o',  // the subject has leaked: a new child should go on from this state
  refusal = 'r',   // why the state cannot be captured
};

// Returns when the subject fails, which the log then says, or when the parent has no more to ask.
void serve_expansions(Subject& subject, const StateSet& known, const ExploreOptions& options, RunLog& log,
                      Channel& parent);

}  // namespace listcheck::detail
