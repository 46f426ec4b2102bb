#include "models/arena.hpp"

namespace listcheck::detail {

Word bytes_in(std::span<const Block> arena) {
  Word bytes = 0;
  for (const Block part : arena) bytes += part.size;
  return bytes;
}

Word largest_promised(std::span<const Block> arena, const ArenaRules& rules) {
  Word longest = 0;
  for (const Block part : arena) longest = std::max(longest, part.size);
  if (!rules.largest && !rules.slack) return longest;
  return std::max(rules.largest.value_or(0), longest - std::min(longest, rules.slack.value_or(longest)));
}

bool is_within(Block block, std::span<const Block> arena) {
  return std::any_of(arena.begin(), arena.end(), [&](Block part) {
    return block.size <= part.size && block.address - part.address <= part.size - block.size;
  });
}

Block longest_gap(const Model& model, std::span<const Block> arena) {
  Block longest;
  for_each_gap(model, arena, [&](Block gap) { longest = gap.size > longest.size ? gap : longest; });
  return longest;
}

// A block of no bytes overlaps nothing, and may lie inside another.
Slot block_overlapping(const Model& model, Block block, Slot except) {
  const Sequence& blocks = model.list(0);
  const auto counts = [&](Slot slot) { return slot != except && model.block(slot).size != 0; };
  if (block.size == 0) return kNoSlot;
  const Slot* const above = blocks.begin() + model.place_for(block.address);
  const auto lower =
      std::find_if(std::reverse_iterator(above), std::reverse_iterator(blocks.begin()), counts);
  if (lower.base() != blocks.begin() && model.block(*lower).end() > block.address) return *lower;
  const Slot* const higher = std::find_if(above, blocks.end(), counts);
  return higher != blocks.end() && model.block(*higher).address - block.address < block.size ? *higher
                                                                                             : kNoSlot;
}

}  // namespace listcheck::detail
