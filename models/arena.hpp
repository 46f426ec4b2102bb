// The geometry of an allocator's model: its blocks, within the parts of its arena.
#pragma once

#include "models/model.hpp"

namespace listcheck::detail {

// What a step holds for the size that is nearest to this among those that may be asked for.
inline Word size_offset(Word size, const ArenaRules& rules) {
  return std::clamp(size, rules.least_size, rules.most_size) - rules.least_size;
}

Word bytes_in(std::span<const Block> arena);

// The most that an arena with no live block must grant, or if nothing is promised, the most that it could.
Word largest_promised(std::span<const Block> arena, const ArenaRules& rules);

bool is_within(Block block, std::span<const Block> arena);

// The first of the longest stretches of the arena that no block has.
Block longest_gap(const Model& model, std::span<const Block> arena);

// The lowest live block that shares a byte with this one, but for `except`. kNoSlot if there is none.
Slot block_overlapping(const Model& model, Block block, Slot except = kNoSlot);

// Calls visit(gap) for each stretch between two blocks, or at an end of a part. Some are empty.
void for_each_gap(const Model& model, std::span<const Block> arena, auto visit) {
  const Sequence& blocks = model.list(0);
  const Slot* next = blocks.begin();
  for (const Block part : arena) {
    Word start = part.address;
    for (; next != blocks.end() && model.block(*next).address < part.end(); ++next) {
      const Block block = model.block(*next);
      if (block.address >= start) visit(Block{start, block.address - start});
      start = std::max(start, block.end());
    }
    if (start <= part.end()) visit(Block{start, part.end() - start});
  }
}

}  // namespace listcheck::detail
