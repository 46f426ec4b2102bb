#pragma once

#include "machine/run/machine.hpp"
#include "props/capabilities/arena_memory.hpp"

namespace listcheck::detail {

// An emulated allocator's arena. Its cells are watched, so a check costs what the call wrote.
class EmulatedArena final : public ArenaMemory {
 public:
  // After power-on. Throws InputError if it lies where no block could.
  explicit EmulatedArena(Machine& machine);

  std::uint8_t byte_at(Word address) const override;
  void fill(Block block, Slot slot, Word offset) override;
  Word intact_bytes(Block block, Slot slot) const override;
  bool take_writes(std::vector<Word>& addresses) override;
  void note_damage(Word address) override { damaged_ = at(address); }

  const Location& damaged() const { return damaged_; }

 private:
  Location at(Word address) const {
    return machine_.descriptor().in_arena(static_cast<std::uint16_t>(address));
  }
  void check_place(Block part) const;
  void excuse_padding(Word address);

  Machine& machine_;
  CellMap<std::uint16_t> addresses_;
  Word most_padding_ = 0;  // that a resize may copy along with the block
  Location damaged_;
};

}  // namespace listcheck::detail
