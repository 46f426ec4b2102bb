#include "props/expectation.hpp"

#include <algorithm>
#include <utility>

#include "props/deriver.hpp"

namespace listcheck::detail {
namespace {

constexpr std::uint32_t kChunksPerLine = sizeof(Line) / kChunkBytes;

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

Expectation::Expectation(Subject& subject, Reference& reference, Reading reading)
    : subject_(subject),
      spec_(subject.spec()),
      reference_(reference),
      reading_(reading),
      sources_(reading <= Reading::bulk ? sources_of(subject) : nullptr),
      has_list_extras_(spec_.links != Links::linear || spec_.has(Field::size) || spec_.allow_stale_tail),
      keeps_free_order_(keeps_free_order(spec_)),
      is_unplaced_(spec_.capacity) {
  choose_reader();
  lay_out();
}

bool Expectation::is_compared(Field field) const {
  const std::optional<Property> user = sole_user(field, spec_);
  return spec_.has(field) && !(user && spec_.skipped.has(*user));
}

void Expectation::choose_reader() {
  image_.reset();
  finder_.reset();
  view_ = {};
  for (const Field field : kAllFields) view_.wanted.add_if(spec_.has(field), field);
  if (sources_ == nullptr) return;
  heeded_ = sources_->doubts();
  if (heeded_.has(Doubt::misleads) || sources_->all().empty()) return;
  if (!heeded_.has(Doubt::is_not_plain)) image_ = MemoryImage::of(spec_, *sources_);
  if (!image_) finder_.emplace(subject_, *sources_, reading_ == Reading::logged);
  view_.wanted = view_.wanted - sources_->fields();
}

bool Expectation::heed_doubts() {
  if (sources() == nullptr || sources_->doubts() == heeded_) return false;
  choose_reader();
  lay_out();
  return true;
}

void Expectation::doubt_unless_met() {
  if (image_ && !image_->agrees(expected(), care())) sources_->note(Doubt::is_not_plain);
}

void Expectation::lay_out() {
  if (image_) {
    line_count_ = image_->line_count();
    runs_.assign(image_->runs().begin(), image_->runs().end());
  } else {
    std::uint32_t chunks = 0;
    for (const Field field : kAllFields) {
      view_.columns[static_cast<std::size_t>(field)] = {chunks * kChunkBytes, spec_.width_of(field)};
      chunks += (spec_.cells_of(field) * spec_.width_of(field) + kChunkBytes - 1) / kChunkBytes;
    }
    line_count_ = (chunks + kChunksPerLine - 1) / kChunksPerLine;
    runs_ = {{.count = line_count_}};
  }
  is_bytewise_ = image_ && std::all_of(sources_->all().begin(), sources_->all().end(),
                                       [](const FieldSource& source) { return source.stride == 1; });
  // A bytewise store has no stride to be 0, so the spare lines have room for any index.
  const std::size_t block =
      line_count_ + 1 + (is_bytewise_ ? std::max(spec_.capacity, spec_.lists) / sizeof(Line) : 0);
  storage_.assign((image_ ? 2 : 3) * block, {});
  expected_ = storage_[0].bytes;
  view_.care = care_ = storage_[block].bytes;
  view_.cells = care_ + block * sizeof(Line);

  // As wide as the links, so that the branch on width goes one way in a join.
  const Place spare{static_cast<std::uint32_t>(line_count_ * sizeof(Line)), 0,
                    spec_.has(Field::next) ? place_of(Field::next, 0).width : 1};
  for (const Field field : kAllFields) {
    Place& place = places_[static_cast<std::size_t>(field)] = is_compared(field) ? place_of(field, 0) : spare;
    place.expected = expected_ + place.offset;
    place.care = care_ + place.offset;
  }
  is_marked_.assign(block * kChunksPerLine, 0);
  marked_.resize(is_marked_.size() + 1);
  view_.is_marked = is_marked_.data();
  view_.marked = marked_.data();
}

// In an image, only of the first cell or a reserved node's.
Expectation::Place Expectation::place_of(Field field, std::uint32_t index) const {
  if (!image_) {
    const Column column = view_.column(field);
    return {column.offset + index * column.width, column.width, column.width};
  }
  const FieldSource& source =
      *std::find_if(sources_->all().begin(), sources_->all().end(),
                    [&](const FieldSource& each) { return each.field == field && each.first == index; });
  return {image_->offset_of(source), source.stride, source.width};
}

void Expectation::for_each_run(auto visit) {
  for (std::uint8_t* const block : {expected_, care_}) {
    for (const LineRun& run : runs_) visit(std::span(reinterpret_cast<Line*>(block) + run.place, run.count));
  }
}

void Expectation::rebuild() {
  narrow_links_.update(subject_);
  for_each_run([](std::span<Line> lines) { std::fill(lines.begin(), lines.end(), Line{}); });
  Deriver<>(*this, reference_).derive_everything();
  // A reserved node's field matters even where its property is skipped.
  for (const Reference::ReservedCell& cell : reference_.reserved) {
    const Place place = place_of(cell.field, cell.index);
    store_cell(expected_ + place.offset, place.width, cell.held);
    store_cell(care_ + place.offset, place.width, ~Word{0});
  }
  reference_.free.just_released.clear();
  lost_track_ = false;
  all_changed_ = true;
}

void Expectation::save_start() {
  start_.clear();
  for_each_run([&](std::span<Line> lines) { start_.insert(start_.end(), lines.begin(), lines.end()); });
  free_at_start_ = reference_.free;
  view_.stale = true;
}

void Expectation::restore_start() {
  const Line* saved = start_.data();
  for_each_run([&](std::span<Line> lines) {
    std::memcpy(lines.data(), saved, lines.size_bytes());
    saved += lines.size();
  });
  if (keeps_free_order_) reference_.free = free_at_start_;
  lost_track_ = false;
  all_changed_ = true;
}

bool Expectation::is_met_on_audit() {
  if (finder_) finder_->audit(view_);
  return is_met();
}

bool Expectation::is_met_in_view() {
  if (finder_) finder_->refresh(view_, all_changed_);
  if (!view_.wanted.empty()) subject_.observe(view_);
  const Comparison blocks{view_.cells, expected_, care_};
  const bool agrees = all_changed_ ? agree_in_all(blocks, line_count_ * kChunksPerLine)
                                   : agree_in_some(blocks, view_.marked, view_.marked_count);
  // The wrong cell may have been written unseen, and at an earlier step.
  if (!agrees && finder_) finder_->audit(view_);
  for (std::uint32_t i = 0; i < view_.marked_count; ++i) view_.is_marked[view_.marked[i]] = 0;
  view_.marked_count = 0;
  view_.stale = false;
  // The marks are gone, but a difference must not be forgotten with them.
  all_changed_ = !agrees;
  return agrees;
}

}  // namespace listcheck::detail
