#pragma once

#include <algorithm>
#include <cstring>
#include <vector>

#include "bench/peers/move.hpp"

namespace bench {

// Where a block goes, and whether it is granted, is the allocator's choice. So the rig keeps the blocks, and
// its answer is whether that choice was allowed.
template <int kMostBlocks>
struct FirstFitModel {
  enum Kind : std::uint8_t { allocate, release, resize, kKinds };
  static constexpr int kCapacity = kMostBlocks, kPickBytes = 2, kArgumentBytes = 3;
  static constexpr Mix kRising = mostly(allocate, allocate, release, resize),
                       kFalling = mostly(release, release, allocate, resize);

  static bool allows(Move) { return true; }
  static int apply(Move) { return 1; }
};

template <class Adapter>
class FirstFitRig {
 public:
  using Model = FirstFitModel<Adapter::shape.blocks - 1>;

  FirstFitRig() { subject_.init(); }

  int live() const { return static_cast<int>(blocks_.size()); }

  int make(Move move, const Model&) {
    const std::size_t size = size_of(move);
    if (move.kind == Model::allocate || blocks_.empty()) {
      void* const granted = subject_.heap.allocate(size);
      return granted == nullptr ? may_refuse(size) : admit(granted, {0, 0, ++grants_}, size);
    }
    const auto chosen = blocks_.begin() + move.pick % live();
    const Block old = *chosen;
    if (move.kind == Model::release) {
      subject_.heap.release(arena() + old.start);
      blocks_.erase(chosen);
      return 1;
    }
    void* const granted = subject_.heap.reallocate(arena() + old.start, size);
    if (granted == nullptr) return may_refuse(size);
    blocks_.erase(chosen);
    return admit(granted, old, size);
  }

  bool matches(const Model&) {
    return std::all_of(blocks_.begin(), blocks_.end(), [&](const Block& block) {
      return std::memcmp(arena() + block.start, &kPattern[block.phase], block.size) == 0;
    });
  }

 private:
  static constexpr listcheck::ArenaShape kShape = Adapter::shape;
  static constexpr std::size_t kBytes = sizeof(Adapter::heap.arena);
  static constexpr auto kPattern = [] {
    std::array<std::uint8_t, kBytes + 256> pattern{};
    for (std::size_t index = 0; index < pattern.size(); ++index) pattern[index] = 1 + index * 7 % 255;
    return pattern;
  }();

  struct Block {
    std::size_t start;
    std::size_t size;
    std::uint8_t phase;  // where its contents begin in the pattern
  };

  char* arena() { return reinterpret_cast<char*>(subject_.heap.arena.data()); }

  // Mostly small; sometimes large, near the longest gap, or at the top of the type.
  std::size_t size_of(Move move) const {
    const std::size_t roll = move.argument & 63, number = move.argument >> 8 & 0xFFFF;
    if (roll < 54) return 1 + number % (roll < 40 ? 8 : 32);
    if (roll < 61) return 1 + number % (roll < 60 ? 512 : kBytes);
    if (roll == 63) return kShape.most_size - number % 8;
    return std::max<std::size_t>(longest_gap(), 17) - number % 16;
  }

  std::size_t longest_gap() const {
    std::size_t longest = 0, end = 0;
    for (const Block& block : blocks_) {
      longest = std::max(longest, block.start - end);
      end = block.start + block.size;
    }
    return std::max(longest, kBytes - end);
  }

  bool may_refuse(std::size_t size) const {
    return blocks_.empty() ? size > *kShape.largest : size + *kShape.slack > longest_gap();
  }

  // Fills only what the old block did not have, and leaves the rest to the walk.
  bool admit(void* granted, Block old, std::size_t size) {
    const auto start = static_cast<std::size_t>(static_cast<char*>(granted) - arena());
    const auto above = std::partition_point(blocks_.begin(), blocks_.end(),
                                            [&](const Block& block) { return block.start < start; });
    const std::size_t least = above == blocks_.begin() ? 0 : above[-1].start + above[-1].size;
    const std::size_t most = above == blocks_.end() ? kBytes : above->start;
    if (start < least || start > most || size > most - start || start % kShape.align != 0) return false;
    if (size > old.size)
      std::memcpy(arena() + start + old.size, &kPattern[old.phase + old.size], size - old.size);
    blocks_.insert(above, {start, size, old.phase});
    return true;
  }

  Adapter subject_{};
  std::vector<Block> blocks_;  // by address
  std::uint8_t grants_ = 0;
};

}  // namespace bench
