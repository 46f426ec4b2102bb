#include "report/drawing/arena_painter.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "models/arena.hpp"
#include "models/trace_text.hpp"
#include "props/capabilities/arena_memory.hpp"
#include "props/interrupt/interrupt_check.hpp"
#include "report/drawing/grid.hpp"
#include "report/drawing/stretches.hpp"
#include "report/picture/interrupt_picture.hpp"
#include "support/text.hpp"

namespace listcheck::detail {
namespace {

// Of a block, from its first damaged byte on.
constexpr Word kMostBytesCompared = 1 << 16;

// The bytes of `block` that one of the others has too, or that lie outside the arena.
std::vector<Block> misplaced_bytes(Block block, std::span<const Block> others, std::span<const Block> arena) {
  std::vector<Block> wrong;
  const auto add = [&](Word from, Word to) {
    const Word start = std::max(from, block.address), end = std::min(to, end_of(block));
    if (start < end) wrong.push_back({start, end - start});
  };
  for (const Block other : others) add(other.address, end_of(other));
  Word outside = 0;
  for (const Block part : arena) {
    add(outside, part.address);
    outside = part.end();
  }
  add(outside, ~Word{0});
  return wrong;
}

class ArenaPainter final : public StepPainter {
 public:
  ArenaPainter(Checker& checker, std::span<const Step> steps, DrawingWidths widths)
      : checker_(checker),
        spec_(checker.subject().spec()),
        arena_(checker.subject().handles().arena),
        lines_(step_lines(steps, spec_)),
        widths_(widths) {}

  void remember() override { before_ = live_lane("before"); }

  Drawing draw_before(const Operation& operation, const Request& request) override {
    const Slot slot = operation.names_node() ? request.slot(operation.nodes.front()) : kNoSlot;
    std::vector<Word> focus;
    if (slot != kNoSlot) focus.push_back(checker_.model().block(slot).address);
    return drawing_of({*before_}, focus);
  }

  Drawing draw_after(const StepVerdict& verdict) override {
    if (!before_ || verdict.skip != Skip::none) return drawing_of({live_lane("after")}, {});
    const Call& call = checker_.call();
    std::vector<BlockLane> lanes{*before_};
    if (const Interruption* blamed = interruption_of(checker_, verdict)) {
      add_race(lanes, *blamed, verdict.node);
    } else if (verdict.broken.has(Property::capacity)) {
      lanes.push_back(refusal_lane());
    } else if (const std::optional<Block> block = granted(call, checker_.outcome())) {
      lanes.push_back(grant_lane("given", {*block, name_of(verdict.node)}, kept_by({&call})));
    } else if (!verdict.refused) {
      lanes.push_back(after_lane());
    }
    if (lanes.size() == 1) lanes.front().caption = "unchanged";

    std::vector<Word> focus;
    if (operation_of(call).names_node() && !call.misuse) focus.push_back(call[Variable::node]);
    const std::optional<Grid> bytes =
        verdict.broken.has(Property::value) ? add_damage(lanes, verdict) : std::nullopt;
    Drawing drawing = drawing_of(lanes, focus);
    if (bytes) drawing.grids.push_back(*bytes);
    return drawing;
  }

 private:
  const Operation& operation_of(const Call& call) const { return checker_.operation(call.operation); }

  // The trace's name for it, or else the step that asked for it.
  std::string name_of(Slot slot) const {
    const std::size_t step = slot == kNoSlot ? lines_.size() : checker_.model().name_of(slot);
    if (step >= lines_.size()) return "new";
    const std::size_t end = lines_[step].find(" = ");
    return end != std::string::npos ? lines_[step].substr(0, end) : "step " + with_commas(step + 1);
  }

  BlockLane live_lane(std::string caption) const {
    BlockLane lane{.caption = std::move(caption), .is_whole = true};
    for (const Slot slot : checker_.model().list(0))
      lane.blocks.push_back({checker_.model().block(slot), name_of(slot)});
    return lane;
  }

  BlockLane after_lane() const {
    BlockLane lane = live_lane("after");
    for (const NamedBlock& old : before_->blocks) {
      if (block_overlapping(checker_.model(), old.block) == kNoSlot) lane.marks.push_back(old.block);
    }
    lane.tone = Tone::changed;
    return lane;
  }

  std::optional<Block> granted(const Call& call, const Outcome& outcome) const {
    const Operation& operation = operation_of(call);
    if (operation.gives != Gives::node || call.misuse || (operation.has_failed && outcome.failed))
      return std::nullopt;
    return Block{outcome.result, call.size()};
  }

  // The blocks from before the step that none of the calls frees or resizes.
  std::vector<Block> kept_by(std::initializer_list<const Call*> calls) const {
    std::vector<Block> kept;
    for (const NamedBlock& old : before_->blocks) {
      const auto releases = [&](const Call* call) {
        if (call == nullptr || operation_of(*call).growth == Growth::looks) return false;
        return operation_of(*call).names_node() ? (*call)[Variable::node] == old.block.address
                                                : operation_of(*call).frees();
      };
      if (std::none_of(calls.begin(), calls.end(), releases)) kept.push_back(old.block);
    }
    return kept;
  }

  BlockLane grant_lane(std::string caption, const NamedBlock& given, std::span<const Block> others) const {
    BlockLane lane{.caption = std::move(caption),
                   .blocks = {given},
                   .tone = Tone::wrong,
                   .marks = misplaced_bytes(given.block, others, arena_)};
    if (!lane.marks.empty()) return lane;
    lane.marks = {given.block};
    if (given.block.address % spec_.arena.align == 0 || spec_.skipped.has(Property::result))
      lane.tone = Tone::changed;
    return lane;
  }

  // The request, in the gap that had room for it.
  BlockLane refusal_lane() const {
    const Block gap = longest_gap(checker_.model(), arena_);
    const Word size = checker_.call().size();
    return {.caption = "refused",
            .blocks = {{{gap.address, size}, counted(size, "byte")}},
            .tone = Tone::wrong,
            .marks = {gap}};
  }

  // What the call and the handler were given when the two met.
  void add_race(std::vector<BlockLane>& lanes, const Interruption& blamed, Slot slot) const {
    const Call& call = checker_.call();
    const Call* const handler = blamed.handler ? &*blamed.handler : nullptr;
    InterruptStage& stage = checker_.interrupts()->stage();
    stage.survey(call, [](InterruptPoint) {});
    const Raced raced = stage.race(call, blamed.point, handler);
    const bool came_back = raced.complaint.empty();
    std::vector<Block> others = kept_by({&call, handler});
    if (const std::optional<Block> block = came_back ? granted(call, raced.interrupted) : std::nullopt) {
      lanes.push_back(grant_lane("given", {*block, name_of(slot)}, others));
      others.push_back(*block);
    } else {
      lanes.push_back(after_lane());
    }
    if (handler == nullptr || !came_back) return;
    if (const std::optional<Block> block = granted(*handler, raced.handler))
      lanes.push_back(grant_lane("interrupt", {*block, "handler"}, others));
  }

  // Marks the first damaged byte of each block, and gives the bytes of the lowest such block.
  std::optional<Grid> add_damage(std::vector<BlockLane>& lanes, const StepVerdict& verdict) const {
    const Model& model = checker_.model();
    const bool is_given = granted(checker_.call(), checker_.outcome()).has_value();
    BlockLane lane{.caption = "damaged", .tone = Tone::wrong};
    std::optional<Grid> bytes;
    for (const Slot slot : model.list(0)) {
      Block filled = model.block(slot);
      // The block that was just given has only what a resize keeps, and may not be memory at all.
      if (is_given && slot == verdict.node)
        filled.size =
            verdict.broken.has(Property::ownership) ? 0 : std::min(filled.size, checker_.call().key());
      const Word intact =
          filled.size == 0 ? 0 : arena_memory_of(checker_.subject()).intact_bytes(filled, slot);
      if (intact == filled.size) continue;
      lane.marks.push_back({filled.address + intact, 1});
      lane.blocks.push_back({lane.marks.back(), name_of(slot)});
      if (!bytes) bytes = byte_grid(filled, slot, intact);
    }
    if (bytes) lanes.push_back(std::move(lane));
    return bytes;
  }

  Grid byte_grid(Block filled, Slot slot, Word intact) const {
    const ArenaMemory& memory = arena_memory_of(checker_.subject());
    const auto found = [&](std::size_t offset) { return memory.byte_at(filled.address + offset); };
    std::vector<bool> marks(std::min(filled.size, intact + kMostBytesCompared));
    for (Word offset = intact; offset < marks.size(); ++offset)
      marks[offset] = found(offset) != payload_byte(slot, offset);
    const auto hex = [](std::uint8_t byte) { return GridCell{fmt::format("${:02X}", byte)}; };
    const FullLane lanes[] = {
        {"byte", [](std::size_t offset) { return GridCell{std::to_string(offset)}; }},
        {"expected", [&](std::size_t offset) { return hex(payload_byte(slot, offset)); }, Tone::due, marks},
        {"found", [&](std::size_t offset) { return hex(found(offset)); }, Tone::wrong, marks}};
    return grid_of(fmt::format("the contents of [{}]", name_of(slot)), lanes, filled.size, {}, widths_.grid);
  }

  Drawing drawing_of(const std::vector<BlockLane>& lanes, std::span<const Word> focus) const {
    const Stretches stretches(arena_, lanes);
    return {stretches.map(widths_.map), {stretches.grid(checker_.reference().nodes, focus, widths_.grid)}};
  }

  Checker& checker_;
  const SubjectSpec& spec_;
  const std::vector<Block>& arena_;
  std::vector<std::string> lines_;
  DrawingWidths widths_;
  std::optional<BlockLane> before_;
};

}  // namespace

std::unique_ptr<StepPainter> make_arena_painter(Checker& checker, std::span<const Step> steps,
                                                DrawingWidths widths) {
  return std::make_unique<ArenaPainter>(checker, steps, widths);
}

}  // namespace listcheck::detail
