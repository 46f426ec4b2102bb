#include "props/narrow_links.hpp"

#include <utility>

namespace listcheck::detail {

void NarrowLinks::update(Subject& subject) {
  const SubjectSpec& spec = subject.spec();
  const Handles& handles = subject.handles();
  if (std::exchange(version_, handles.version) == handles.version) return;

  EnumSet<Field> live_links, free_links;
  if (spec.model != ModelKind::pool) live_links = {Field::next, Field::prev, Field::head, Field::tail};
  if (spec.free == FreeKind::list)
    free_links = {spec.free_link(), Field::free_prev, Field::free_head, Field::free_tail};
  const auto fits = [&](EnumSet<Field> fields, Word handle) {
    for (const Field field : fields) {
      if (!subject.can_hold(field, handle)) return false;
    }
    return true;
  };
  is_always_needed_ = handles.free_null && !fits(free_links, *handles.free_null);
  for (const Word null : handles.nulls) is_always_needed_ |= !fits(live_links, null);

  // Arrays hold no null.
  live_links.add_if(spec.model != ModelKind::pool, Field::entry);
  free_links.add_if(spec.free == FreeKind::stack, Field::free_entry);
  too_wide_.clear();
  for (std::uint32_t slot = 0; slot < spec.capacity; ++slot) {
    is_always_needed_ |= !fits(free_links, handles.nodes[slot]);
    if (!fits(live_links, handles.nodes[slot])) too_wide_.push_back(static_cast<Slot>(slot));
  }
  has_any_ = is_always_needed_ || !too_wide_.empty();
}

bool NarrowLinks::is_any_needed(const Pool& pool) const {
  return is_always_needed_ ||
         std::any_of(too_wide_.begin(), too_wide_.end(), [&](Slot slot) { return pool.is_live(slot); });
}

}  // namespace listcheck::detail
