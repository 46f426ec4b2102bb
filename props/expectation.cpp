#include "props/expectation.hpp"

#include <algorithm>

#include "props/deriver.hpp"

namespace listcheck::detail {
namespace {

// Up to here, comparing everything costs less than keeping track of what changed.
constexpr std::uint32_t kMostDenseChunks = 48;

// The property that alone depends on a field. Head, next and entry serve several.
std::optional<Property> sole_user(Field field, const SubjectSpec& subject) {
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

Expectation::Expectation(Subject& subject, Reference& reference, bool careful)
    : subject_(subject),
      spec_(subject.spec()),
      reference_(reference),
      has_list_extras_(spec_.links != Links::linear || spec_.has(Field::size) || spec_.allow_stale_tail),
      keeps_free_order_(keeps_free_order(spec_)),
      is_unplaced_(spec_.capacity) {
  view_.careful = careful;
#if defined(__x86_64__)
  view_.has_avx2 = __builtin_cpu_supports("avx2");
#endif
  matcher_ = subject.matcher(view_);
  lay_out();
}

bool Expectation::is_compared(Field field) const {
  const std::optional<Property> user = sole_user(field, spec_);
  return spec_.has(field) && !(user && spec_.skipped.has(*user));
}

std::uint32_t Expectation::chunks_of(Field field) const {
  const std::uint32_t bytes = spec_.cells_of(field) * spec_.width_of(field);
  return (bytes + kChunkBytes - 1) / kChunkBytes;
}

void Expectation::lay_out() {
  std::uint32_t chunks_in_use = 0;
  for (const Field field : kAllFields) chunks_in_use += spec_.has(field) ? chunks_of(field) : 0;
  is_sparse_ = matcher_ == nullptr || (!view_.careful && chunks_in_use > kMostDenseChunks);

  for (const Field field : kAllFields) {
    view_.columns[static_cast<std::size_t>(field)] = {chunk_count_ * kChunkBytes, spec_.width_of(field)};
    chunk_count_ += chunks_of(field);
  }
  is_bytewise_ = !is_sparse_ &&
                 std::all_of(spec_.widths.begin(), spec_.widths.end(), [](auto width) { return width <= 1; });
  // A bytewise store has no stride to be 0, so the spare chunks have room for any index.
  const std::uint32_t spare_chunks =
      1 + (is_bytewise_ ? std::max(spec_.capacity, spec_.lists) / kChunkBytes : 0);
  const std::uint32_t block = chunk_count_ + spare_chunks;

  // As wide as the links, so that the branch on width goes one way in a join.
  const Place spare{chunk_count_ * kChunkBytes, 0, std::max(view_.column(Field::next).width, 1U)};
  for (const Field field : kAllFields) {
    const Column column = view_.column(field);
    places_[static_cast<std::size_t>(field)] =
        is_compared(field) ? Place{column.offset, column.width, column.width} : spare;
    for (const std::uint32_t first : {block, 2 * block}) {
      for (std::uint32_t chunk = 0; chunk < chunks_of(field); ++chunk)
        kept_chunks_.push_back(first + column.offset / kChunkBytes + chunk);
    }
  }

  storage_.resize(3 * std::size_t{block});
  view_.cells = reinterpret_cast<std::uint8_t*>(storage_.data());
  view_.expected = expected_ = view_.cells + std::size_t{block} * kChunkBytes;
  view_.care = care_ = expected_ + std::size_t{block} * kChunkBytes;
  for (Place& place : places_) {
    place.expected = expected_ + place.offset;
    place.care = care_ + place.offset;
  }
  blocks_ = {view_.cells, expected_, care_};
  is_marked_.resize(block);
  marked_.resize(block + 1);
  view_.is_marked = is_marked_.data();
  view_.marked = marked_.data();
}

void Expectation::rebuild() {
  narrow_links_.update(subject_);
  for (const std::uint32_t chunk : kept_chunks_) storage_[chunk] = {};
  Deriver<>(*this, reference_).derive_everything();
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
  start_.clear();
  for (const std::uint32_t chunk : kept_chunks_) start_.push_back(storage_[chunk]);
  free_at_start_ = reference_.free;
  view_.stale = true;
}

void Expectation::restore_start() {
  Chunk* const storage = storage_.data();
  const Chunk* saved = start_.data();
  for (const std::uint32_t chunk : kept_chunks_) storage[chunk] = *saved++;
  if (keeps_free_order_) reference_.free = free_at_start_;
  lost_track_ = false;
  all_changed_ = true;
}

bool Expectation::is_met_in_marked_chunks() {
  subject_.observe(view_);
  const bool agrees = all_changed_ ? agree_in_all(blocks_, chunk_count_)
                                   : agree_in_some(blocks_, view_.marked, view_.marked_count);
  for (std::uint32_t i = 0; i < view_.marked_count; ++i) view_.is_marked[view_.marked[i]] = 0;
  view_.marked_count = 0;
  view_.stale = false;
  // The marks are gone, but a difference must not be forgotten with them.
  all_changed_ = !agrees;
  return agrees && is_conclusive();
}

}  // namespace listcheck::detail
