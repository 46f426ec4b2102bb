#include "props/expectation.hpp"

#include <algorithm>
#include <listcheck/detail/traits.hpp>
#include <utility>

#include "props/deriver.hpp"

namespace listcheck::detail {
namespace {

// Up to here, comparing everything costs less than keeping track of what changed.
constexpr std::uint32_t kMostLinesInPlace = 128, kMostLinesOfADenseView = 48;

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
  finder_.reset();
  cell_reader_.reset();
  is_image_ = is_in_place_ = false;
  view_ = {};
  for (const Field field : kAllFields) view_.wanted.add_if(spec_.has(field), field);
  if (sources_ == nullptr) return;
  heeded_ = sources_->doubts();
  if (heeded_.has(Doubt::misleads) || sources_->all().empty()) return;

  view_.wanted = view_.wanted - sources_->fields();
  is_image_ = !heeded_.has(Doubt::is_not_plain) && fits_an_image(spec_, *sources_);
  if (is_image_) {
    image_ = MemoryImage(sources_->all());
    is_in_place_ = image_.lines_in_runs() <= kMostLinesInPlace;
  } else {
    cell_reader_.emplace(subject_, *sources_);
  }
  if (!is_in_place_) finder_.emplace(*sources_, reading_ == Reading::logged);
}

bool Expectation::heed_doubts() {
  if (sources() == nullptr || sources_->doubts() == heeded_) return false;
  choose_reader();
  lay_out();
  return true;
}

void Expectation::doubt_unless_met() {
  if (is_image_ && !agrees_everywhere()) sources_->note(Doubt::is_not_plain);
}

CellWidths Expectation::find_widths() const {
  const auto all = [&](auto holds) {
    return std::all_of(kAllFields.begin(), kAllFields.end(),
                       [&](Field field) { return !spec_.has(field) || holds(field, place_of(field, 0)); });
  };
  if (!is_sparse_ && all([](Field, Place place) { return place.stride == 1; })) return CellWidths::bytes;
  for (const CellWidths widths : {CellWidths::links_of_4, CellWidths::links_of_8}) {
    if (all([&](Field field, Place place) {
          return !holds_handles(field) || CellWidths{place.width} == widths;
        }))
      return widths;
  }
  return CellWidths::any;
}

void Expectation::lay_out() {
  std::uint32_t bytes = 0;
  for (const Field field : kAllFields) {
    view_.columns[static_cast<std::size_t>(field)] = {bytes, spec_.width_of(field)};
    bytes += (spec_.cells_of(field) * spec_.width_of(field) + sizeof(Word) - 1) / sizeof(Word) * sizeof(Word);
  }
  const std::uint32_t lines = is_image_ ? image_.line_count() : (bytes + kLineBytes - 1) / kLineBytes;
  is_sparse_ = is_image_ ? !is_in_place_ : lines > kMostLinesOfADenseView;
  widths_ = find_widths();
  // A store of bytes has no stride to be 0, so the spare lines have room for any index.
  const std::size_t block =
      lines + 1 + (widths_ == CellWidths::bytes ? std::max(spec_.capacity, spec_.lists) / kLineBytes : 0);
  storage_.assign((is_image_ ? 2 : 3) * block, {});
  expected_ = reinterpret_cast<std::uint8_t*>(storage_.data());
  view_.care = care_ = expected_ + block * kLineBytes;
  view_.cells = care_ + block * kLineBytes;
  runs_ = {{storage_.data() + 2 * block, 0, lines}};
  if (is_image_) runs_.assign(image_.runs().begin(), image_.runs().end());

  // As wide as the links, so that the branch on width goes one way in a join.
  const Place spare{lines * kLineBytes, 0, spec_.has(Field::next) ? place_of(Field::next, 0).width : 1};
  for (const Field field : kAllFields) {
    Place& place = places_[static_cast<std::size_t>(field)] = is_compared(field) ? place_of(field, 0) : spare;
    place.expected = expected_ + place.offset;
    place.care = (place.stride != 0 ? care_ : expected_) + place.offset;
  }
}

// In an image, only of the first cell or a reserved node's.
Expectation::Place Expectation::place_of(Field field, std::uint32_t index) const {
  if (!is_image_) {
    const Column column = view_.column(field);
    return {column.offset + index * column.width, column.width, column.width};
  }
  const FieldSource& source =
      *std::find_if(sources_->all().begin(), sources_->all().end(),
                    [&](const FieldSource& each) { return each.field == field && each.first == index; });
  return {image_.offset_of(source), source.stride, source.width};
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
    if (!lines.empty()) std::memcpy(lines.data(), saved, lines.size_bytes());
    saved += lines.size();
  });
  if (keeps_free_order_) reference_.free = free_at_start_;
  lost_track_ = false;
  all_changed_ = is_after_reset_ = true;
}

bool Expectation::is_met_on_audit() {
  if (finder_) {
    find_changes();
    take(finder_->audit());
  }
  return is_met();
}

bool Expectation::is_met_by_reading() {
  if (finder_) find_changes();
  if (!view_.wanted.empty()) subject_.observe(view_);
  view_.stale = false;
  const bool agrees = is_sparse_ && !all_changed_ && view_.marked_count <= View::kMostMarks
                          ? agrees_where_marked()
                          : agrees_everywhere();
  // The wrong cell may have been written unseen, and at an earlier step.
  if (!agrees && finder_) take(finder_->audit());
  view_.marked_count = 0;
  // The marks are gone, but a difference must not be forgotten with them.
  all_changed_ = !agrees;
  return agrees;
}

void Expectation::find_changes() {
  if (view_.stale || (cell_reader_ && cell_reader_->has_moved())) [[unlikely]] {
    if (cell_reader_) {
      image_ = MemoryImage(sources_->all());
      cell_reader_->read_all(image_, view_);
    }
    finder_->watch(image_);
    all_changed_ = true;
  }
  take(finder_->find(std::exchange(is_after_reset_, false)));
}

void Expectation::take(std::span<const LineChange> changes) {
  if (cell_reader_) return cell_reader_->read(changes, view_);
  for (const LineChange& change : changes) view_.mark(change.place * kLineBytes);
}

bool Expectation::agrees_where_marked() const {
  const Line* const found = is_image_ ? finder_->copy() : runs_.front().first;
  return kernels_.agree_at({view_.marked, view_.marked_count}, found, expected(), care());
}

}  // namespace listcheck::detail
