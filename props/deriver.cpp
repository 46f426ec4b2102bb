#include "props/deriver.hpp"

#include "props/recognise.hpp"

namespace listcheck::detail {

template <>
void Deriver<>::derive_everything() {
  const Pool& pool = model().pool();
  care(Field::live_count, 0, true);
  for (std::uint32_t index = 0; index < pool.capacity(); ++index) {
    const auto slot = static_cast<Slot>(index);
    care(Field::used, slot, true);
    pool.is_live(slot) ? expect_live(slot, pool[slot]) : care_for_live_fields(slot, false);
  }
  for (std::uint32_t list = 0; spec().model != ModelKind::pool && list < spec().lists; ++list) {
    for (const Field field : {Field::head, Field::tail, Field::size}) care(field, list, true);
    derive_list(list, 0);
  }
  if (!expectation_.keeps_free_order_) return;
  for (const Field field : {Field::free_head, Field::free_tail, Field::free_size}) care(field, 0, true);
  if (!is_stack() && reference_.free.nodes.empty()) join_free(0, std::nullopt);
  expect_free_members_from(0);
  expect_free_extras();
}

template <>
void Deriver<>::derive_list(std::uint32_t list, std::uint32_t old_length) {
  const Sequence& members = model().list(list);
  if (members.empty()) join(neighbours(members, 0, 0), std::nullopt, kListLinks, list, nodes().null(list));
  for (std::uint32_t place = 0; place < members.size(); ++place)
    expect_member(list, neighbours(members, place, place + 1), members[place]);
  expect_list_extras(list, 0, old_length);
}

// What depends on a whole list as the step left it, after an edit at `place` when it had `longest` nodes.
template <>
void Deriver<>::expect_list_extras(std::uint32_t list, std::uint32_t place, std::uint32_t longest) {
  const SubjectSpec& subject = spec();
  const Sequence& members = model().list(list);
  expect(Field::size, list, members.size());
  if (subject.allow_stale_tail) care(Field::tail, list, !members.empty());
  if (subject.links != Links::linear && !members.empty()) {
    expect(Field::prev, members.front(), nodes().handle(members.back()));
    if (subject.links == Links::ring) expect(Field::next, members.back(), nodes().handle(members.front()));
  }
  if (!compares(Field::entry)) return;
  const std::uint32_t base = list * subject.capacity;
  for (; place < members.size(); ++place) {
    expect(Field::entry, base + place, nodes().handle(members[place]));
    care(Field::entry, base + place, true);
  }
  for (place = members.size(); place < longest; ++place) care(Field::entry, base + place, false);
}

template <>
void Deriver<>::expect_free_members_from(std::uint32_t place) {
  const Sequence& members = reference_.free.nodes;
  for (; place < members.size(); ++place) expect_free_member(place, members[place]);
}

template <>
bool Deriver<>::has_kept_head() const {
  const Sequence& members = reference_.free.nodes;
  return !members.empty() &&
         expectation_.subject_.read(Field::free_head, 0) == nodes().handle(members.front());
}

// They are read in the subject's order.
template <>
void Deriver<>::place_several(std::uint32_t place) {
  const FreeOrder& free = reference_.free;
  Subject& subject = expectation_.subject_;
  std::vector<bool>& is_unplaced = expectation_.is_unplaced_;
  const std::uint32_t end = place + static_cast<std::uint32_t>(free.just_released.size());
  const bool can_read = !is_stack() || subject.read(Field::free_size, 0) >= end;
  for (const Slot slot : free.just_released) is_unplaced[slot] = true;
  for (; can_read && place < end; ++place) {
    const Slot slot = nodes().slot_of(read_free_order(subject, free.nodes, place));
    if (slot == kNoSlot || !is_unplaced[slot]) break;
    is_unplaced[slot] = false;
    enter_free_order(place, slot);
  }
  for (const Slot slot : free.just_released) is_unplaced[slot] = false;
  if (place != end) expectation_.lost_track_ = true;
}

}  // namespace listcheck::detail
