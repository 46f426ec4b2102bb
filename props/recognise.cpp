#include "props/recognise.hpp"

#include <utility>

namespace listcheck::detail {
namespace {

Slot if_free(const Reference& reference, Word handle) {
  const Slot slot = reference.nodes.slot_of(handle);
  return slot != kNoSlot && !reference.model.pool().is_live(slot) ? slot : kNoSlot;
}

Slot from_links(Subject& subject, const Reference& reference, std::uint32_t list, std::uint32_t likeliest) {
  const SubjectSpec& spec = subject.spec();
  const Sequence& members = reference.model.list(list);
  const auto at = [&](std::uint32_t place) {
    if (spec.has(Field::entry)) {
      if (place >= subject.read(Field::size, list)) return kNoSlot;
      return if_free(reference, subject.read(Field::entry, list * spec.capacity + place));
    }
    const Field link = place == 0 ? Field::head : Field::next;
    return spec.has(link) ? if_free(reference, subject.read(link, place == 0 ? list : members[place - 1]))
                          : kNoSlot;
  };
  Slot slot = at(likeliest);
  for (std::uint32_t place = 0; slot == kNoSlot && place <= members.size(); ++place) slot = at(place);
  const bool trusts_tail = spec.has(Field::tail) && !(spec.allow_stale_tail && members.empty());
  return slot == kNoSlot && trusts_tail ? if_free(reference, subject.read(Field::tail, list)) : slot;
}

// The first node of the old free order that is no longer in its place.
Slot from_free_order(Subject& subject, const Reference& reference) {
  const SubjectSpec& spec = subject.spec();
  const Sequence& before = reference.free.nodes;
  const bool is_stack = spec.free == FreeKind::stack;
  const Word size = is_stack ? subject.read(Field::free_size, 0) : before.size();
  for (std::uint32_t place = 0; place < before.size(); ++place) {
    if (place >= size || read_free_order(subject, before, place) != reference.nodes.handle(before[place]))
      return before[place];
  }
  return kNoSlot;
}

Slot from_used_flags(Subject& subject, const Pool& pool) {
  for (std::uint32_t index = 0; index < pool.capacity() - pool.live(); ++index) {
    if (subject.read(Field::used, pool.free_node(index)) != 0) return pool.free_node(index);
  }
  return kNoSlot;
}

}  // namespace

bool shows_growth(const SubjectSpec& subject) {
  const bool lists_show = subject.model != ModelKind::pool &&
                          (subject.has(Field::head) || subject.has(Field::tail) || subject.has(Field::size));
  return lists_show || subject.has(Field::used) || subject.has(Field::live_count) ||
         keeps_free_order(subject);
}

Word read_free_order(Subject& subject, const Sequence& order, std::uint32_t place) {
  const SubjectSpec& spec = subject.spec();
  return spec.free == FreeKind::stack ? subject.read(Field::free_entry, place)
         : place == 0                 ? subject.read(Field::free_head, 0)
                                      : subject.read(spec.free_link(), order[place - 1]);
}

Slot recognise_new_node(Subject& subject, const Reference& reference, std::uint32_t list,
                        std::uint32_t place) {
  const SubjectSpec& spec = subject.spec();
  Slot slot = spec.model == ModelKind::pool ? kNoSlot : from_links(subject, reference, list, place);
  if (slot == kNoSlot && spec.has(Field::used)) slot = from_used_flags(subject, reference.model.pool());
  if (slot == kNoSlot && keeps_free_order(spec)) slot = from_free_order(subject, reference);
  return slot;
}

std::vector<Word> handles_in(Subject& subject, const NodeIndex& nodes, std::uint32_t list) {
  const SubjectSpec& spec = subject.spec();
  const bool is_on_heap = spec.free == FreeKind::heap;
  const auto next_of = [&](Word handle) {
    if (!is_on_heap) return subject.read(Field::next, nodes.slot_of(handle));
    // Fields are read by slot, so it borrows one.
    const Word borrowed = std::exchange(subject.handles().nodes[0], handle);
    const Word next = subject.read(Field::next, 0);
    subject.handles().nodes[0] = borrowed;
    return next;
  };
  const bool is_array = spec.has(Field::entry);
  const Word most =
      is_array ? std::min<Word>(subject.read(Field::size, list), spec.capacity) : spec.capacity + 1;
  std::vector<Word> handles;
  for (std::uint32_t place = 0; place < most; ++place) {
    const Word handle = is_array     ? subject.read(Field::entry, list * spec.capacity + place)
                        : place == 0 ? subject.read(Field::head, list)
                                     : next_of(handles.back());
    const bool is_node =
        is_on_heap ? handle != 0 && handle != nodes.null(list) : nodes.slot_of(handle) != kNoSlot;
    if (!is_node || (place != 0 && handle == handles.front())) break;
    handles.push_back(handle);
  }
  return handles;
}

std::uint32_t guess_place_in_bucket(Subject& subject, const Reference& reference, std::uint32_t bucket,
                                    Slot slot) {
  const Sequence& members = reference.model.list(bucket);
  if (members.empty() || !subject.spec().has(Field::next)) return members.size();
  if (subject.spec().has(Field::head) && subject.read(Field::head, bucket) == reference.nodes.handle(slot))
    return 0;
  const Slot next = reference.nodes.slot_of(subject.read(Field::next, slot));
  const bool is_member =
      next != kNoSlot && reference.model.pool().is_live(next) && reference.model.list_of(next) == bucket;
  return is_member && next != members.front() ? reference.model.place_of(next) : members.size();
}

}  // namespace listcheck::detail
