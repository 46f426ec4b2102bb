#pragma once

#include "props/reference.hpp"

namespace listcheck::detail {

// Whether any field must change when a node is allocated.
bool shows_growth(const SubjectSpec& subject);

// What stands at `place` in the subject's free list or stack, given that `order` holds up to there.
Word read_free_order(Subject& subject, const Sequence& order, std::uint32_t place);

// The free node that an allocation has just taken, going by the subject's fields; kNoSlot if none shows.
// `place` is where in `list` it is likeliest to be.
Slot recognise_new_node(Subject& subject, const Reference& reference, std::uint32_t list,
                        std::uint32_t place);

// The handles in a list, up to its end or the first that is no node. Where the subject makes its nodes, any
// handle may be one. A list that loops is cut just past the capacity.
std::vector<Word> handles_in(Subject& subject, const NodeIndex& nodes, std::uint32_t list);

// Where the subject has put a new node in its bucket, if that is easy to see.
std::uint32_t guess_place_in_bucket(Subject& subject, const Reference& reference, std::uint32_t bucket,
                                    Slot slot);

}  // namespace listcheck::detail
