#include "props/expectation.hpp"

#include <algorithm>

namespace listcheck::detail {
namespace {

// Up to here, comparing everything costs less than keeping track of what changed.
constexpr std::uint32_t kMostDenseChunks = 48;

// The property that alone depends on a field. Head, next and entry serve several.
std::optional<Property> sole_user(Field field, const Description& subject) {
  switch (field) {
    case Field::next:
    case Field::head:
    case Field::entry: return std::nullopt;
    case Field::prev: return Property::link_symmetry;
    case Field::tail: return Property::root;
    case Field::value:
    case Field::key: return Property::value;
    case Field::size: return subject.has(Field::entry) ? std::nullopt : std::optional(Property::count);
    case Field::live_count: return Property::count;
    default: return Property::ownership;
  }
}

}  // namespace

template <bool kBytewise>
[[gnu::always_inline]] inline void Expectation::join_free(std::uint32_t place) {
  if (description_.free != FreeKind::list) return;
  join<kBytewise>(reference_.free.nodes, place, place,
                  {description_.free_link(), Field::free_prev, Field::free_head, Field::free_tail}, 0,
                  reference_.free.null);
}

template <bool kBytewise>
[[gnu::always_inline]] inline void Expectation::expect_free_member(std::uint32_t place) {
  const Slot slot = reference_.free.nodes[place];
  if (description_.free == FreeKind::stack) {
    expect<kBytewise>(Field::free_entry, place, reference_.nodes.handle(slot));
    care<kBytewise>(Field::free_entry, place, true);
  } else {
    care<kBytewise>(description_.free_link(), slot, true);
    care<kBytewise>(Field::free_prev, slot, true);
  }
}

template <bool kBytewise>
[[gnu::always_inline]] inline void Expectation::expect_free_extras() {
  expect<kBytewise>(Field::free_size, 0, reference_.free.nodes.size());
  if (description_.allow_stale_tail) care<kBytewise>(Field::free_tail, 0, !reference_.free.nodes.empty());
}

template <bool kBytewise>
[[gnu::always_inline]] inline void Expectation::enter_free_order(std::uint32_t place, Slot slot) {
  Sequence& nodes = reference_.free.nodes;
  nodes.insert(place, slot);
  const std::uint32_t moved_end = description_.free == FreeKind::stack ? nodes.size() : place + 1;
  for (std::uint32_t moved = place; moved < moved_end; ++moved) expect_free_member<kBytewise>(moved);
  join_free<kBytewise>(place);
  join_free<kBytewise>(place + 1);
  expect_free_extras<kBytewise>();
}

template <bool kBytewise>
void Expectation::leave_free_order(Slot slot) {
  Sequence& nodes = reference_.free.nodes;
  const std::uint32_t place = nodes.back() == slot    ? nodes.size() - 1
                              : nodes.front() == slot ? 0
                                                      : nodes.place_of(slot);
  nodes.erase(place);
  if (description_.free == FreeKind::stack) {
    for (std::uint32_t moved = place; moved < nodes.size(); ++moved) expect_free_member<kBytewise>(moved);
    care<kBytewise>(Field::free_entry, nodes.size(), false);
  } else {
    care<kBytewise>(description_.free_link(), slot, false);
    care<kBytewise>(Field::free_prev, slot, false);
    join_free<kBytewise>(place);
  }
  expect_free_extras<kBytewise>();
}

template void Expectation::leave_free_order<false>(Slot);
template void Expectation::leave_free_order<true>(Slot);

Expectation::Expectation(Subject& subject, Reference& reference, bool careful)
    : subject_(subject),
      description_(subject.description()),
      reference_(reference),
      model_(reference.model),
      comparer_(available_comparers().front()),
      has_lists_(description_.model != ModelKind::pool),
      has_list_extras_(description_.links != Links::linear || description_.has(Field::size) ||
                       description_.allow_stale_tail),
      keeps_free_order_(keeps_free_order(description_)),
      is_unplaced_(description_.capacity) {
  view_.careful = careful;
  view_.has_avx2 = comparer_.name == std::string_view("avx2");
  lay_out();
}

void Expectation::lay_out() {
  for (std::size_t index = 0; index < kFieldCount; ++index) {
    const std::uint32_t width = description_.widths[index];
    view_.columns[index] = {chunk_count_ * kChunkBytes, width};
    chunk_count_ +=
        (description_.cells_of(static_cast<Field>(index)) * width + kChunkBytes - 1) / kChunkBytes;
  }
  is_sparse_ = !description_.native || (!view_.careful && chunk_count_ > kMostDenseChunks);
  is_bytewise_ =
      !is_sparse_ && *std::max_element(description_.widths.begin(), description_.widths.end()) <= 1;

  // As wide as the links, so that the branch on width goes one way in join.
  const Place spare{chunk_count_ * kChunkBytes, 0, std::max(view_.column(Field::next).width, 1U)};
  for (std::size_t index = 0; index < kFieldCount; ++index) {
    const Column column = view_.columns[index];
    const std::optional<Property> user = sole_user(static_cast<Field>(index), description_);
    const bool is_compared = column.width != 0 && !(user && description_.skipped.has(*user));
    places_[index] = is_compared ? Place{column.offset, column.width, column.width} : spare;
  }

  // Bytewise, a stride is always 1.
  const std::uint32_t spare_bytes = is_bytewise_ ? std::max(description_.capacity, description_.lists) : 0;
  block_chunks_ = chunk_count_ + spare_bytes / kChunkBytes + 1;
  const std::size_t block = block_chunks_;
  storage_.resize(3 * block);
  view_.cells = reinterpret_cast<std::uint8_t*>(storage_.data());
  view_.expected = expected_ = view_.cells + block * kChunkBytes;
  view_.care = care_ = expected_ + block * kChunkBytes;
  blocks_ = {view_.cells, expected_, care_};
  is_marked_.resize(block);
  marked_.resize(block + 1);
  view_.is_marked = is_marked_.data();
  view_.marked = marked_.data();
}

void Expectation::rebuild() {
  std::memset(care_, 0, std::size_t{chunk_count_} * kChunkBytes);
  for (const Field field : {Field::head, Field::tail, Field::size}) {
    for (std::uint32_t list = 0; has_lists_ && list < description_.lists; ++list) care(field, list, true);
  }
  care(Field::live_count, 0, true);
  for (std::uint32_t index = 0; index < description_.capacity; ++index) {
    const auto slot = static_cast<Slot>(index);
    care(Field::used, slot, true);
    model_.pool().is_live(slot) ? expect_live(slot) : care_for_live_fields(slot, false);
  }
  for (std::uint32_t list = 0; has_lists_ && list < description_.lists; ++list) {
    for (std::uint32_t place = 0; place <= model_.length(list); ++place) join(list, place);
    expect_list_extras(list, 0);
  }
  if (keeps_free_order_) {
    for (const Field field : {Field::free_head, Field::free_tail, Field::free_size}) care(field, 0, true);
    for (std::uint32_t place = 0; place < reference_.free.nodes.size(); ++place) expect_free_member(place);
    for (std::uint32_t place = 0; place <= reference_.free.nodes.size(); ++place) join_free(place);
    expect_free_extras();
  }
  // Straight into the columns: a reserved node's field matters even where its property is skipped.
  for (const Reference::ReservedCell& cell : reference_.reserved) {
    const Column column = view_.column(cell.field);
    store_cell(expected_ + column.offset + cell.index * column.width, column.width, cell.held);
    store_cell(care_ + column.offset + cell.index * column.width, column.width, ~Word{0});
  }
  reference_.free.just_released.clear();
  lost_track_ = false;
  all_changed_ = true;
}

void Expectation::save_start() {
  start_.assign(storage_.begin() + block_chunks_, storage_.end());
  free_at_start_ = reference_.free;
  view_.stale = true;
}

void Expectation::restore_start() {
  std::copy(start_.begin(), start_.end(), storage_.begin() + block_chunks_);
  if (keeps_free_order_) reference_.free = free_at_start_;
  lost_track_ = false;
  all_changed_ = true;
}

bool Expectation::is_met_in_marked_chunks() {
  subject_.observe(view_);
  const bool agrees = all_changed_ ? comparer_.all(blocks_, chunk_count_)
                                   : comparer_.some(blocks_, view_.marked, view_.marked_count);
  for (std::uint32_t i = 0; i < view_.marked_count; ++i) view_.is_marked[view_.marked[i]] = 0;
  view_.marked_count = 0;
  view_.stale = false;
  // The marks are gone, but a difference must not be forgotten with them.
  all_changed_ = !agrees;
  return agrees && !lost_track_;
}

// What depends on a whole list, after an edit at `place`.
void Expectation::expect_list_extras(std::uint32_t list, std::uint32_t place) {
  const Sequence& nodes = model_.list(list);
  expect(Field::size, list, nodes.size());
  if (description_.allow_stale_tail) care(Field::tail, list, !nodes.empty());
  if (description_.links != Links::linear && !nodes.empty()) {
    expect(Field::prev, nodes.front(), reference_.nodes.handle(nodes.back()));
    if (description_.links == Links::ring)
      expect(Field::next, nodes.back(), reference_.nodes.handle(nodes.front()));
  }
  if (!compares(Field::entry)) return;
  const std::uint32_t base = list * description_.capacity;
  for (; place < nodes.size(); ++place) {
    expect(Field::entry, base + place, reference_.nodes.handle(nodes[place]));
    care(Field::entry, base + place, true);
  }
  if (nodes.size() < description_.capacity) care(Field::entry, base + nodes.size(), false);
}

// Guesses that the freed nodes stand together at one end of the free order.
void Expectation::place_released() {
  const FreeOrder& free = reference_.free;
  const bool is_stack = description_.free == FreeKind::stack;
  const bool at_back =
      description_.reuse != Reuse::any
          ? free.returns_to_back(description_.reuse)
          : is_stack || (!free.nodes.empty() &&
                         subject_.read(Field::free_head, 0) == reference_.nodes.handle(free.nodes.front()));
  const std::uint32_t place = at_back ? free.nodes.size() : 0;
  if (free.just_released.size() != 1) return place_several(place);
  const Slot slot = free.just_released.front();
  is_bytewise_ ? enter_free_order<true>(place, slot) : enter_free_order<false>(place, slot);
}

// They are read in the subject's order.
void Expectation::place_several(std::uint32_t place) {
  const FreeOrder& free = reference_.free;
  const bool is_stack = description_.free == FreeKind::stack;
  const std::uint32_t end = place + static_cast<std::uint32_t>(free.just_released.size());
  const bool can_read = !is_stack || subject_.read(Field::free_size, 0) >= end;
  for (const Slot slot : free.just_released) is_unplaced_[slot] = true;
  for (; can_read && place < end; ++place) {
    const Word handle = is_stack     ? subject_.read(Field::free_entry, place)
                        : place == 0 ? subject_.read(Field::free_head, 0)
                                     : subject_.read(description_.free_link(), free.nodes[place - 1]);
    const Slot slot = reference_.nodes.slot_of(handle);
    if (slot == kNoSlot || !is_unplaced_[slot]) break;
    is_unplaced_[slot] = false;
    enter_free_order(place, slot);
  }
  for (const Slot slot : free.just_released) is_unplaced_[slot] = false;
  if (place != end) lost_track_ = true;
}

}  // namespace listcheck::detail
