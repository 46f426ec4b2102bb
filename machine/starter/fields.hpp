// The fields that are not needed to read a list: back links, tails, counts, and how free nodes are kept.
#pragma once

#include "machine/starter/votes.hpp"

namespace listcheck::detail::starter {

// It reads `when_empty` with no node live, and `step` more for each.
struct Counter {
  FoundField field;
  int when_empty = 0;
  int step = 1;
};

struct UsedFlag {
  FoundField field;
  std::uint8_t mask = 0xFF;
  std::uint8_t when_free = 0;  // under the mask; in a bitmap, the bit
  bool is_bitmap = false;
  unsigned first_bit = 0;  // of a bitmap: that of the first node
  bool counts_from_top = false;
};

struct FreeList {
  FoundField head;
  Cells next;
  unsigned null = 0;
  std::optional<FoundField> tail, prev;
};

enum class StaleTail : std::uint8_t { never, always, sometimes };

struct FoundFields {
  std::optional<FoundField> prev, tail, size;
  bool is_half_ring = false;
  bool has_unkept_first_prev = false;  // no routine sets it or relies on it
  StaleTail stale_tail = StaleTail::never;
  std::optional<Counter> counter;
  std::optional<UsedFlag> used;
  std::optional<FreeList> free_list;
  std::optional<FoundField> free_stack;  // its entries; `counter` says how many
  Reuse reuse = Reuse::any;
  AddressSet is_taken;  // by any field
};

// fields.cpp
FoundFields find_fields(const Context& context, const Structure& structure, const Samples& samples);

// free_nodes.cpp
void find_free_list(const Context& context, const Structure& structure, const Samples& samples,
                    FoundFields& fields);
void find_free_stack(const Structure& structure, const Samples& samples, std::span<const Counter> counters,
                     FoundFields& fields);

// used_flags.cpp
void find_used_flag(const Context& context, const Structure& structure, const Samples& samples,
                    FoundFields& fields);

}  // namespace listcheck::detail::starter
