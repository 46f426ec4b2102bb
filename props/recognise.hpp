#pragma once

#include "props/reference.hpp"

namespace listcheck::detail {

// The free node that an allocation has just taken, going by the subject's fields; kNoSlot if none shows.
// `place` is where in `list` it is likeliest to be.
Slot recognise_new_node(Subject& subject, const Reference& reference, std::uint32_t list,
                        std::uint32_t place);

// Where the subject has put a new node in its bucket, if that is easy to see.
std::uint32_t guess_place_in_bucket(Subject& subject, const Reference& reference, std::uint32_t bucket,
                                    Slot slot);

}  // namespace listcheck::detail
