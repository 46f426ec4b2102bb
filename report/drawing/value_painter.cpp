#include "report/drawing/value_painter.hpp"

#include <algorithm>
#include <listcheck/detail/built_ins.hpp>

#include "models/trace_text.hpp"
#include "props/interrupt/interrupt_check.hpp"
#include "props/number_text.hpp"
#include "report/drawing/columns.hpp"
#include "report/drawing/grid.hpp"
#include "report/picture/interrupt_picture.hpp"

namespace listcheck::detail {
namespace {

struct ElementLane {
  std::string caption;
  ElementRow row;
  std::optional<Word> size;
  Tone tone = Tone::plain;
  std::vector<bool> marks;
  bool is_size_marked = false;
  bool has_size_alone = false;  // nothing else could be read

  std::size_t mark_count() const {
    return static_cast<std::size_t>(std::count(marks.begin(), marks.end(), true)) + (is_size_marked ? 1 : 0);
  }
};

class ValuePainter final : public StepPainter {
 public:
  ValuePainter(Checker& checker, std::size_t width)
      : checker_(checker), spec_(checker.subject().spec()), is_read_(shows_elements(spec_)), width_(width) {}

  void remember() override {
    const Model& model = checker_.model();
    before_ =
        is_read_ ? found_elements(checker_.subject(), model.pool().live()) : expected_elements(model, spec_);
    if (!spec_.has_keys()) slots_before_.assign(model.list(0).begin(), model.list(0).end());
  }

  Drawing draw_before(const Operation& operation, const Request& request) override {
    aim_at(operation, request, kNoSlot);
    const Elements* const states[] = {&*before_};
    const Columns columns(spec_, states, {});
    return {.grids = {grid(columns, {lane_of("before", *before_, columns)})}};
  }

  Drawing draw_after(const StepVerdict& verdict) override {
    position_ = key_ = std::nullopt;
    const bool has_run = before_ && verdict.skip == Skip::none;
    if (has_run) aim_at(operation(), checker_.request(), verdict.node);
    // The check reads no further than the model goes, and where it held there is no more to see.
    const Elements found = found_elements(
        checker_.subject(), verdict.broken.empty() ? checker_.model().pool().live() : spec_.capacity);
    const Interruption* const blamed = interruption_of(checker_, verdict);
    if (blamed != nullptr && (is_read_ || found.size)) return {.grids = {interrupted(*blamed, found)}};
    const bool is_lost = has_run && refused_too_soon(verdict);
    return {.grids = {compared(found, !verdict.broken.empty(), is_lost)},
            .answer = has_run ? wrong_answer(verdict, is_lost) : std::nullopt};
  }

 private:
  const Operation& operation() const { return checker_.operation(checker_.call().operation); }

  // `slot` is the item that the step popped or found.
  void aim_at(const Operation& operation, const Request& request, Slot slot) {
    const auto item = std::find(slots_before_.begin(), slots_before_.end(), slot);
    if (item != slots_before_.end()) position_ = item - slots_before_.begin();
    if (operation.takes(ParameterKind::position)) position_ = request.position();
    if (operation.takes(ParameterKind::key)) key_ = request.key();
  }

  // The model then takes nothing, so it does not show what should have happened.
  bool refused_too_soon(const StepVerdict& verdict) const {
    return verdict.refused && verdict.broken.has(Property::capacity) &&
           (!checker_.model().pool().full() || spec_.when_full > WhenFull::grow);
  }

  std::optional<WrongAnswer> wrong_answer(const StepVerdict& verdict, bool is_lost) const {
    const Operation& called = operation();
    const bool is_suspect = verdict.broken.has(Property::result) || verdict.broken.has(Property::capacity);
    // The finding says all there is of an effect's number.
    if (!is_suspect || called.gives == Gives::number) return std::nullopt;
    const bool gives_number = called.has_result && called.gives_number();
    const auto words = [&](bool is_refusal, Word number) -> std::string {
      if (is_refusal) return called.allocates() ? "a refusal" : "nothing";
      if (!gives_number) return "success";
      return called.gives == Gives::value ? spell(number) : "position " + std::to_string(number);
    };
    const Model& model = checker_.model();
    const Word due = !gives_number || verdict.refused ? 0
                     : called.gives == Gives::value   ? model.pool()[verdict.node].value
                                                      : model.place_of(verdict.node);
    const Outcome& outcome = checker_.outcome();
    const WrongAnswer answer{words(verdict.refused && !is_lost, due),
                             words(called.has_failed ? outcome.failed : verdict.refused, outcome.result)};
    return answer.expected == answer.found ? std::nullopt : std::optional(answer);
  }

  static ElementLane lane_of(std::string caption, const Elements& state, const Columns& columns) {
    return {std::move(caption), columns.place(state), state.size};
  }

  ElementLane read_lane(std::string caption, const Elements& state, const Columns& columns) const {
    ElementLane lane = lane_of(std::move(caption), state, columns);
    lane.has_size_alone = !is_read_;
    return lane;
  }

  // A difference that no property forbids is not wrong.
  void mark(ElementLane& lane, const ElementLane& other, Tone tone) const {
    const PropertySet ignored = tone == Tone::changed ? PropertySet{} : spec_.skipped;
    const bool minds_members = !ignored.has(spec_.has_keys() ? Property::ownership : Property::count);
    const bool minds_values =
        spec_.has(Field::value) && !ignored.has(spec_.has_keys() ? Property::value : Property::order);
    lane.marks.assign(is_read_ ? std::max(lane.row.size(), other.row.size()) : 0, false);
    for (std::size_t column = 0; column < lane.marks.size(); ++column) {
      const std::optional<Element> own = element_at(lane.row, column), due = element_at(other.row, column);
      lane.marks[column] = own && due && own->key == due->key ? minds_values && own->value != due->value
                                                              : minds_members && (own || due);
    }
    lane.is_size_marked = lane.size != other.size && !ignored.has(Property::count);
    lane.tone = lane.mark_count() != 0 ? tone : Tone::plain;
  }

  Grid compared(const Elements& found, bool has_failed, bool is_lost) const {
    const bool needs_model = !is_lost && (has_failed || !is_read_);
    const Elements expected = needs_model ? expected_elements(checker_.model(), spec_) : Elements{};
    const Elements* const states[] = {before_ ? &*before_ : &found, &found};
    const Columns columns(spec_, states, expected);
    std::vector<ElementLane> lanes;
    if (before_) lanes.push_back(lane_of("before", *before_, columns));
    ElementLane read = read_lane("found", found, columns);
    if (needs_model) {
      ElementLane due{"expected",
                      columns.place_beside(expected, read.row, before_ ? lanes.front().row : ElementRow{}),
                      expected.size};
      mark(read, due, Tone::wrong);
      mark(due, read, Tone::due);
      if (read.tone == Tone::wrong || !is_read_) lanes.push_back(std::move(due));
    }
    if (read.tone != Tone::wrong) {
      read.caption = "after";
      if (before_) mark(read, lanes.front(), Tone::changed);
      if (before_ && is_read_ && read.tone == Tone::plain) {
        lanes.clear();
        read.caption = "unchanged";
      }
    }
    if (is_read_ || found.size) lanes.push_back(std::move(read));
    return grid(columns, lanes);
  }

  // Marks where the lane parts from whichever of the states it is nearest to.
  void mark_parting(ElementLane& lane, std::initializer_list<const Elements*> states,
                    const Columns& columns) const {
    std::optional<ElementLane> nearest;
    for (const Elements* state : states) {
      ElementLane trial = lane;
      mark(trial, {"", columns.place_beside(*state, lane.row, columns.place(*state)), state->size},
           Tone::wrong);
      // Where the size is that of one state, the handler takes the contents for that state's.
      const auto rank = [](const ElementLane& each) {
        return std::pair(each.is_size_marked, each.mark_count());
      };
      if (!nearest || rank(trial) < rank(*nearest)) nearest = std::move(trial);
    }
    lane = std::move(*nearest);
    lane.marks.resize(std::min(lane.marks.size(), lane.row.size()));
  }

  Grid interrupted(const Interruption& blamed, const Elements& alone) const {
    InterruptStage& stage = checker_.interrupts()->stage();
    const auto read = [&] { return found_elements(stage.stand_in(), spec_.capacity); };
    Elements seen = *before_, outcome;
    stage.survey(checker_.call(), [&](InterruptPoint point) {
      if (point <= blamed.point) seen = read();
    });
    if (!blamed.is_walk) {
      stage.race(checker_.call(), blamed.point, blamed.handler ? &*blamed.handler : nullptr);
      outcome = read();
    }
    const Elements* const states[] = {&*before_, &alone, &seen, &outcome};
    const Columns columns(spec_, states, {});
    std::vector<ElementLane> lanes{lane_of("before", *before_, columns), read_lane("after", alone, columns),
                                   read_lane("interrupt", seen, columns)};
    if (blamed.is_walk || blamed.handler) mark_parting(lanes.back(), {&*before_, &alone}, columns);
    if (blamed.is_walk) {
      std::swap(lanes[1], lanes[2]);
    } else {
      lanes.push_back(read_lane("outcome", outcome, columns));
      if (!blamed.handler) mark_parting(lanes.back(), {&alone}, columns);
    }
    return grid(columns, lanes);
  }

  GridCell cell_of(const ElementLane& lane, std::size_t column) const {
    if (const std::optional<Element> element = element_at(lane.row, column))
      return {element_text(*element, spec_), true};
    return {spec_.has_keys() && !lane.has_size_alone ? "." : ""};
  }

  GridCell total_of(const ElementLane& lane) const {
    if (lane.size)
      return {"size=" + number_text(spec_, Field::live_count, *lane.size), false, lane.is_size_marked};
    const bool is_empty = std::none_of(lane.row.begin(), lane.row.end(),
                                       [](const std::optional<Element>& each) { return each.has_value(); });
    return {is_empty ? "empty" : ""};
  }

  Grid grid(const Columns& columns, const std::vector<ElementLane>& lanes) const {
    std::size_t count = 0;
    std::vector<std::size_t> focus;
    std::vector<FullLane> full;
    if (position_) focus.push_back(*position_);
    for (const ElementLane& lane : lanes) {
      count = std::max(count, lane.row.size());
      for (std::size_t column = 0; key_ && column < lane.row.size(); ++column) {
        if (lane.row[column] && lane.row[column]->key == key_) focus.push_back(column);
      }
      full.push_back({lane.caption, [this, &lane](std::size_t column) { return cell_of(lane, column); },
                      lane.tone, lane.marks, total_of(lane)});
    }
    if (count != 0 && !columns.caption().empty()) {
      full.insert(full.begin(), {std::string(columns.caption()),
                                 [&](std::size_t column) { return GridCell{columns.heading(column)}; }});
    }
    std::string title(kModelNames[static_cast<std::size_t>(spec_.model)]);
    if (spec_.any_order) title += ", in any order";
    return grid_of(is_read_ ? title : title + " (from the model)", full, count, focus, width_);
  }

  Checker& checker_;
  const SubjectSpec& spec_;
  bool is_read_;
  std::size_t width_;
  std::optional<Elements> before_;
  std::vector<Slot> slots_before_;  // of a sequence
  // What the step is about.
  std::optional<Word> position_, key_;
};

}  // namespace

std::unique_ptr<StepPainter> make_value_painter(Checker& checker, std::size_t width) {
  return std::make_unique<ValuePainter>(checker, width);
}

}  // namespace listcheck::detail
