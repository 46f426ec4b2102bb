#pragma once

#include "props/capabilities/arena_memory.hpp"
#include "props/finding.hpp"
#include "props/reference.hpp"

namespace listcheck::detail {

// The definition of an allocator's properties.
class ArenaCheck {
 public:
  ArenaCheck(Subject& subject, const NodeIndex& nodes, Findings& findings)
      : rules_(subject.spec().arena),
        arena_(subject.handles().arena),
        memory_(arena_memory_of(subject)),
        nodes_(nodes),
        findings_(findings) {}

  // Judges the answer to a request, and gives the address if it was granted. `model` is as it was before.
  std::optional<Word> judge(const Model& model, const Operation& operation, const Outcome& outcome, Word size,
                            Slot resized);

  // That the block's first `count` bytes hold its fill.
  void check_fill(const Model& model, Slot slot, Word count);
  // That whichever live block has this byte, unless it is `except`, still holds its fill there.
  void check_byte(const Model& model, Word address, Slot except);

  ArenaMemory& memory() const { return memory_; }

 private:
  void check_refusal(const Model& model, Word size);
  void check_grant(const Model& model, Block block, Slot resized);
  void report_damage(Block block, Slot slot, Word offset);
  std::string text_of(Block block) const;

  const ArenaRules& rules_;
  const std::vector<Block>& arena_;
  ArenaMemory& memory_;
  const NodeIndex& nodes_;
  Findings& findings_;
};

}  // namespace listcheck::detail
