#include "fuzz/engine/trial.hpp"

#include <bit>

#include "fuzz/engine/native_coverage.hpp"
#include "search/shrink/edits.hpp"

namespace listcheck::detail {
namespace {

constexpr std::uint32_t kFeaturesPerOperation = 256;
constexpr std::uint32_t kFirstOccupancyFeature = 128;

// 0 to 4: empty, one node, between, one short of full, full.
std::uint32_t rough_occupancy(std::uint32_t live, std::uint32_t capacity) {
  return live == capacity ? 4 : live <= 1 ? live : live + 1 == capacity ? 3 : 2;
}

std::uint16_t trait(std::uint32_t kind, const Step& step, Word number) {
  const Word mixed = (number ^ number >> 32) * 0x9E3779B97F4A7C15 + ((kind + 1) << 8 | step.operation);
  return static_cast<std::uint16_t>(mixed * 0xBF58476D1CE4E5B9 >> 48);
}

}  // namespace

Trial::Trial(Subject& subject, Reading reading, Board& board, Feedback& feedback, Detours& detours,
             Detours::Traits& traits, Footprints& footprints)
    : subject_(subject.description()),
      runner_(subject, reading, board),
      generator_(runner_.checker()),
      feedback_(feedback),
      detours_(detours),
      traits_(traits) {
  if (auto* coverage = dynamic_cast<Coverage*>(&subject)) coverage->watch(feedback, footprints);
  // Init ran just now and never will again, so its features belong to no trace.
  feedback.end_trace();
}

template <class Body>
bool Trial::with_feedback(bool takes_detours, Body body) {
  takes_detours_ = takes_detours;
  steps_allowed_ = 0;
  feedback_.begin_trace();
  if (subject_.native) begin_native_coverage(feedback_);
  const bool held = runner_.start() && body();
  if (held) runner_.finish();
  if (subject_.native) end_native_coverage(feedback_);
  feedback_.end_trace();
  return held;
}

bool Trial::run(std::span<const Step> steps, bool takes_detours) {
  places_.assign(steps.size(), kNullNode);
  return with_feedback(takes_detours, [&] {
    for (std::size_t index = 0; index < steps.size() && (!allows_cuts_ || may_go_on()); ++index) {
      Step step = steps[index];
      if (step.node != kNullNode && (step.node = places_[step.node]) == kNullNode) continue;
      const std::uint32_t place = runner_.length();
      if (!take(step)) return false;
      if (runner_.length() != place) places_[index] = place;
    }
    return true;
  });
}

bool Trial::run(const Plan& plan, bool takes_detours) {
  return with_feedback(takes_detours, [&] {
    for (std::uint32_t left = generator_.begin(plan); left > 0 && may_go_on(); --left) {
      Step step;
      generator_.next(step);
      if (!take(step)) return false;
    }
    return true;
  });
}

bool Trial::may_go_on() {
  if (steps_allowed_ == 0) steps_allowed_ = runner_.steps_allowed();
  return steps_allowed_-- != 0;
}

bool Trial::take(const Step& step) {
  const std::uint32_t live = runner_.checker().model().pool().live();
  const Slot node = node_of(step, subject_.operations[step.operation].action);
  const std::uint32_t situation =
      rough_occupancy(live, subject_.capacity) * 8 + static_cast<std::uint32_t>(place_of(node));
  const bool is_learning = detours_.knows_failures();
  if (is_learning) {
    traits_ = {trait(0, step, situation * 4 + std::min(step.noise, 2U)),
               trait(1, step, live),
               trait(2, step, step.list),
               trait(3, step, step.value),
               trait(4, step, step.key),
               trait(5, step, node)};
    if (takes_detours_ && detours_.leaves_out(traits_)) return true;
  }

  feedback_.begin_step(runner_.length());
  const StepVerdict verdict = runner_.run(step);
  if (verdict.skip != Skip::none || !verdict.broken.empty()) return verdict.broken.empty();
  if (is_learning) detours_.note_pass(traits_);
  const Feature first = kFirstModelFeature + step.operation * kFeaturesPerOperation;
  feedback_.add(first + situation * 2 + (verdict.refused ? 1 : 0));
  feedback_.add(first + kFirstOccupancyFeature + static_cast<std::uint32_t>(std::bit_width(live)));
  return true;
}

// The live node that the step is about to touch, where the model can tell.
Slot Trial::node_of(const Step& step, Action action) {
  Checker& checker = runner_.checker();
  const Model& model = checker.model();
  Board& board = runner_.board();
  if (step.node != kNullNode) {
    const Slot named = board.records[step.node].node;
    return named != kNoSlot && model.pool().is_live(named) ? named : kNoSlot;
  }
  if (takes(action, Variable::key)) {
    // The subject's hash function may crash too, and the step must be on the board by then.
    runner_.next_step() = step;
    board.length = runner_.length() + 1;
    const std::uint32_t bucket = checker.subject().bucket(step.key);
    board.length = runner_.length();
    return model.find_key(bucket, step.key);
  }
  if (action == Action::find || action == Action::remove_if) return model.find_value(step.list, step.value);
  if (!takes(action, Variable::list) || names_node(action)) return kNoSlot;
  const Sequence& list = model.list(step.list);
  if (action != Action::insert_sorted) return list.empty() ? kNoSlot : list.front();
  const std::uint32_t place = model.place_for({.action = action, .list = step.list, .value = step.value});
  return place < list.size() ? list[place] : kNoSlot;
}

Trial::Place Trial::place_of(Slot node) {
  if (node == kNoSlot) return Place::nowhere;
  if (subject_.model == ModelKind::pool)
    return node == 0 ? Place::head : node + 1U == subject_.capacity ? Place::tail : Place::middle;
  const Model& model = runner_.checker().model();
  const Sequence& list = model.list(model.list_of(node));
  if (list.size() == 1) return Place::only;
  if (node == list.front() || node == list.back()) return node == list.front() ? Place::head : Place::tail;
  return node == list[1] ? Place::second : node == list[list.size() - 2] ? Place::second_last : Place::middle;
}

Steps applied_steps(const Board& board, const Description& subject) {
  const Steps steps = board.trace(subject);
  std::vector<bool> skipped(steps.size());
  for (std::size_t index = 0; index < steps.size(); ++index)
    skipped[index] = board.records[index].was_skipped();
  return without(steps, std::move(skipped), subject);
}

}  // namespace listcheck::detail
