// The shrink passes. Each tries candidates of one kind against the best trace, until it has none left or no
// budget.
#pragma once

#include "search/shrink/attempts.hpp"

namespace listcheck::detail {

// What a step names after the steps before it have changed.
enum class Binding : std::uint8_t {
  by_name,  // the node that the same step makes
  by_slot,  // whichever node is in the same slot, which keeps a fault of one slot in view
};

enum class Effort : std::uint8_t { quick, thorough };

// The last steps, which the other passes keep. Only a failure in the adapter's destructor can do without
// them.
void cut_ending(Attempts& attempts);
// Runs of steps, halving their length down to `shortest`.
void delete_runs(Attempts& attempts, Binding binding, std::size_t shortest = 1);
// Allocations together with the steps that free their nodes.
void delete_pairs(Attempts& attempts, Binding binding);
// A step that frees together with a later allocation, whose place the freed node then keeps.
void delete_reuses(Attempts& attempts);
// Steps that change nothing, are of one operation, or free nodes: all at once and then in parts.
void delete_by_kind(Attempts& attempts);
// Leaves each number of the allocations that only take up room, the fewest first. Several slots may show a
// fault, such as all those that straddle a page, and the trace should use the first.
void shorten_fill(Attempts& attempts);
// Any two steps of a short trace, and one step while the last takes another node.
void delete_and_retarget(Attempts& attempts);

// Replaces all but the last few steps by one allocation, repeated.
void refill(Attempts& attempts);
// Frees the nodes of such a run one by one, as when the slot at fault has to come to the end of a queue.
void refill_and_drain(Attempts& attempts);
// Tries short endings after such a run, and after the trace's own beginning, the likeliest first.
void regrow_ending(Attempts& attempts, Effort effort);

// Replaces the trace by a fill and then a step or two, repeated. The thorough effort adds the trace's ending.
void repeat_steps(Attempts& attempts, Effort effort);

// Deletes steps, and adds their numbers to those of the others.
void merge_numbers(Attempts& attempts);
// Deletes blocks, and lets another grow as far as the arena allows.
void absorb_blocks(Attempts& attempts);
// Deletes a step that resizes a block, and asks for that size from the start.
void fold_resizes(Attempts& attempts);
// Sets whole runs of variables to their plainest.
void flatten_arguments(Attempts& attempts, std::size_t shortest = 1);
// Lowers each value, key, list and slot, wherever it stands.
void lower_numbers(Attempts& attempts);
// An operation's own number often counts nodes, so a step may only go if that changes by one too.
void delete_and_nudge_number(Attempts& attempts);
// Names the newest node that will do, so that seeds which differ only in that choice give one trace.
void name_newer_nodes(Attempts& attempts);

// `steps[index]` naming its node, and any that it supplies, by the slot that it had in the best trace.
Step bound_to_slot(const Attempts& attempts, std::size_t index);

}  // namespace listcheck::detail
