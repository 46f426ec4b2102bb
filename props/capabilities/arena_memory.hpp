#pragma once

#include "models/model.hpp"

namespace listcheck::detail {

// The bytes of an allocator's arena, as the owners of its blocks reach them. A block's fill is payload_byte.
class ArenaMemory {
 public:
  virtual std::uint8_t byte_at(Word address) const = 0;
  // From this offset to the block's end.
  virtual void fill(Block block, Slot slot, Word offset) = 0;
  // How many bytes at the block's start hold its fill.
  virtual Word intact_bytes(Block block, Slot slot) const = 0;
  // A quick way to learn that every live block holds all its fill. False says nothing.
  virtual bool are_all_intact(const Model&, Slot /*except*/) const { return false; }
  // Gives the addresses that were written since it was last asked, and says whether those can be known.
  virtual bool take_writes(std::vector<Word>& /*addresses*/) { return false; }
  // For Subject::culprit of `value`.
  virtual void note_damage(Word /*address*/) {}

 protected:
  ~ArenaMemory() = default;
};

// A subject whose arena is not in this process's memory.
class HasArena {
 public:
  virtual ArenaMemory& arena_memory() = 0;

 protected:
  ~HasArena() = default;
};

// The subject's own, or else this process's.
ArenaMemory& arena_memory_of(Subject& subject);

}  // namespace listcheck::detail
