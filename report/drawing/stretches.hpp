// Draws lanes of blocks: all of the arena to scale, and what matters of it stretch by stretch.
#pragma once

#include "report/drawing/drawing.hpp"

namespace listcheck::detail {

struct NamedBlock {
  Block block;
  std::string name;
};

struct BlockLane {
  std::string caption;
  std::vector<NamedBlock> blocks;
  bool is_whole = false;  // it has every live block, so that it shows the gaps too
  Tone tone = Tone::plain;
  std::vector<Block> marks;
};

// Block::end, but for a block so large that this would wrap.
inline Word end_of(Block block) { return block.address + std::min(block.size, ~block.address); }

// The arena, and any block that leaves it, cut wherever a part, a block or a mark begins or ends.
class Stretches {
 public:
  // Both must outlive this.
  Stretches(std::span<const Block> arena, std::span<const BlockLane> lanes);

  ArenaMap map(std::size_t width) const;
  // A column for each stretch. `focus` are addresses.
  Grid grid(const NodeIndex& nodes, std::span<const Word> focus, std::size_t width) const;

 private:
  // By stretch.
  struct Cover {
    std::vector<const NamedBlock*> blocks;
    std::vector<bool> marks;
  };

  std::size_t first_from(Word address) const;
  MapLane map_lane(std::size_t lane, Word scale, std::size_t length) const;

  std::span<const Block> arena_;
  std::span<const BlockLane> lanes_;
  std::vector<Block> stretches_;
  std::vector<Cover> covers_;  // by lane
};

}  // namespace listcheck::detail
