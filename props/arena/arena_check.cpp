#include "props/arena/arena_check.hpp"

#include <fmt/core.h>

#include "models/arena.hpp"
#include "support/text.hpp"

namespace listcheck::detail {

std::optional<Word> ArenaCheck::judge(const Model& model, const Operation& operation, const Outcome& outcome,
                                      Word size, Slot resized) {
  if (operation.has_failed && outcome.failed) {
    check_refusal(model, size);
    return std::nullopt;
  }
  check_grant(model, {outcome.result, size}, resized);
  return outcome.result;
}

void ArenaCheck::check_refusal(const Model& model, Word size) {
  if (size == 0) return;
  if (model.pool().live() == 0 && size <= rules_.largest) {
    return findings_.add(Property::capacity, std::nullopt, [&] {
      return fmt::format("it refused {} with no block live, but 'largest' is {}", counted(size, "byte"),
                         with_commas(*rules_.largest));
    });
  }
  if (!rules_.slack) return;
  const Block gap = longest_gap(model, arena_);
  if (gap.size < size || gap.size - size < *rules_.slack) return;
  findings_.add(Property::capacity, std::nullopt, [&] {
    return fmt::format("it refused {}, but no block has the {}, and 'slack' is {}", counted(size, "byte"),
                       text_of(gap), *rules_.slack);
  });
}

void ArenaCheck::check_grant(const Model& model, Block block, Slot resized) {
  if (block.size != 0 && !is_within(block, arena_)) {
    findings_.add(Property::ownership, std::nullopt, [&] {
      return fmt::format("it gave the {}, {} the arena", text_of(block),
                         is_within({block.address, 1}, arena_) ? "which run past the end of" : "outside");
    });
  }
  if (const Slot other = block_overlapping(model, block, resized); other != kNoSlot) {
    findings_.add(Property::ownership, std::nullopt, [&] {
      return fmt::format("it gave the {}, which overlap the live block of {}", text_of(block),
                         text_of(model.block(other)));
    });
  }
  if (rules_.align == 1 || block.address % rules_.align == 0) return;
  findings_.add(Property::result, std::nullopt, [&] {
    return fmt::format("it gave {}, which is {} past a multiple of {}", nodes_.address_text(block.address),
                       block.address % rules_.align, rules_.align);
  });
}

void ArenaCheck::check_fill(const Model& model, Slot slot, Word count) {
  const Block block = model.block(slot);
  const Word intact = memory_.intact_bytes({block.address, count}, slot);
  if (intact != count) report_damage(block, slot, intact);
}

void ArenaCheck::check_byte(const Model& model, Word address, Slot except) {
  const Slot slot = block_overlapping(model, {address, 1}, except);
  if (slot == kNoSlot) return;
  const Block block = model.block(slot);
  if (memory_.byte_at(address) != payload_byte(slot, address - block.address))
    report_damage(block, slot, address - block.address);
}

void ArenaCheck::report_damage(Block block, Slot slot, Word offset) {
  const Word address = block.address + offset;
  if (!findings_.broken().has(Property::value)) memory_.note_damage(address);
  findings_.add(Property::value, std::nullopt, [&] {
    return fmt::format("byte {} of the live block of {} should be ${:02X}, but is ${:02X}", offset,
                       text_of(block), payload_byte(slot, offset), memory_.byte_at(address));
  });
}

// "12 bytes at $C015".
std::string ArenaCheck::text_of(Block block) const {
  return counted(block.size, "byte") + " at " + nodes_.address_text(block.address);
}

}  // namespace listcheck::detail
