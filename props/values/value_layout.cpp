#include "props/values/value_layout.hpp"

#include <fmt/core.h>

#include "models/nouns.hpp"
#include "props/answer.hpp"

namespace listcheck::detail {

void ValueLayout::check_step(const Signature&, const Answer& answer) {
  check_answer(answer);
  // What is dropped next follows the subject's order, so that cannot go unread.
  if (reading_ == Reading::none && !spec_.any_order) return;
  const std::size_t before = findings_.list().size();
  contents_.check(model(), findings_);
  if (findings_.list().size() != before) return blame_capacity(before);
  if (spec_.any_order) adopt_order();
}

void ValueLayout::check_answer(const Answer& answer) {
  if (answer.is_new || is_right_answer(operation(), last_.outcome, answer, reference_.nodes)) return;
  if (!was_insertion_at_capacity()) return report_wrong_answer(answer);
  findings_.add(Property::capacity, std::nullopt, [&] {
    return fmt::format("it should refuse with all {} {} held, but reported success", spec_.capacity,
                       slot_nouns(spec_));
  });
}

// The values move among the slots, which stand for nothing in the subject.
void ValueLayout::adopt_order() {
  const std::span<const Element> found = contents_.last_read();
  const Sequence& items = model().list(0);
  if (found.size() != items.size() || spec_.skipped.has(Property::order)) return;
  for (const Element& item : found) {
    if (model().pool()[items[item.place]].value != item.value)
      reference_.model.set_value(items[item.place], item.value);
  }
}

bool ValueLayout::refuses() {
  if (!operation().has_failed || !last_.outcome.failed) return false;
  findings_.add(Property::capacity, std::nullopt, [&] {
    return fmt::format("it refused with {} of {} held{}", model().pool().live(),
                       counted_slots(spec_.capacity, spec_),
                       model().pool().full() ? ", but should drop one" : "");
  });
  return true;
}

// With `item`, the model has the subject's order. Without it, only the answer can say.
std::uint32_t ValueLayout::place_meant(std::uint32_t position) {
  if (spec_.has(Field::value)) return position;
  const Slot slot = model().find_value(0, last_.outcome.result);
  return slot == kNoSlot ? position : model().place_of(slot);
}

// Where no drop explains the contents, any will do: the check of the contents then says what is wrong.
Slot ValueLayout::dropped_node() {
  return spec_.model == ModelKind::table ? dropped_entry() : dropped_item();
}

Slot ValueLayout::dropped_entry() {
  std::vector<bool> is_kept(spec_.capacity);
  for (const Element& entry : contents_.read(spec_.capacity)) {
    if (const Slot slot = model().find_key(0, entry.key); slot != kNoSlot) is_kept[slot] = true;
  }
  return static_cast<Slot>((std::find(is_kept.begin(), is_kept.end(), false) - is_kept.begin()) %
                           spec_.capacity);
}

Slot ValueLayout::dropped_item() {
  class Drop final : public Chooser {
   public:
    Drop(const Model& model, Slot slot) : Chooser(model), slot_(slot) {}
    Slot dropped_node() override { return slot_; }

   private:
    Slot slot_;
  };

  const std::span<const Element> found = contents_.read(spec_.capacity);
  const Sequence& items = model().list(0);
  const auto value_of = [&](Slot slot) { return model().pool()[slot].value; };
  Word dropped = last_.request.value();
  for (const Slot slot : items) dropped += value_of(slot);
  for (const Element& item : found) dropped -= item.value;

  // Of several that hold that value, only the order tells which.
  for (const Slot slot : items) {
    if (value_of(slot) != dropped) continue;
    if (spec_.any_order) return slot;
    Model trial = model();
    Drop drop(trial, slot);
    Transition(spec_, trial).apply(operation(), last_.request, drop);
    const auto is_same = [&](const Element& item, Slot each) {
      return item.value == trial.pool()[each].value;
    };
    if (std::equal(found.begin(), found.end(), trial.list(0).begin(), trial.list(0).end(), is_same))
      return slot;
  }
  const Slot likeliest = model().find_value(0, dropped);
  return likeliest != kNoSlot ? likeliest : items.front();
}

}  // namespace listcheck::detail
