#include "props/arena/arena_layout.hpp"

#include "props/answer.hpp"

namespace listcheck::detail {

std::optional<Word> ArenaLayout::address_for(Word size, Slot resized) {
  return check_.judge(model(), operation(), last_.outcome, size, resized);
}

void ArenaLayout::check_step(const Signature& signature, const Answer& answer) {
  if (!last_.call.misuse && !is_right_answer(operation(), last_.outcome, answer, reference_.nodes))
    report_wrong_answer(answer);
  const Slot granted = signature.gives == Gives::node && !answer.refused ? answer.node : kNoSlot;
  if (reading_ != Reading::none) check_others(granted);
  for (const Change& change : model().changes()) {
    if (change.kind == Change::Kind::released) reference_.live_bytes -= model().block(change.slot).size;
  }
  if (granted == kNoSlot || findings_.broken().has(Property::ownership)) return;

  const Block block = model().block(granted);
  const Word old_size = last_.call.key();
  const Word kept = std::min(old_size, block.size);
  check_.check_fill(model(), granted, kept);
  // A picture shows what the call left.
  if (findings_.broken().empty()) check_.memory().fill(block, granted, kept);
  reference_.live_bytes += block.size - old_size;
}

void ArenaLayout::check_others(Slot granted) {
  if (check_.memory().take_writes(written_)) {
    for (const Word address : written_) check_.check_byte(model(), address, granted);
    return;
  }
  if (check_.memory().are_all_intact(model(), granted)) return;
  for (const Slot slot : model().list(0)) {
    if (slot != granted) check_.check_fill(model(), slot, model().block(slot).size);
  }
}

void ArenaLayout::take_over(bool) {
  reference_.live_bytes = 0;
  for (const Slot slot : model().list(0)) reference_.live_bytes += model().block(slot).size;
}

}  // namespace listcheck::detail
