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

Trial::Trial(Subject& subject, Reading reading, RunLog& log, Feedback& feedback, Detours& detours,
             Detours::Traits& traits, Footprints& footprints)
    : subject_(subject.spec()),
      runner_(subject, reading, log),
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
  const bool held = runner_.start() && body() && runner_.end();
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
      if (!renumber(step, subject_, [&](std::uint32_t named) { return places_[named]; })) continue;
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
  const Slot node = node_of(step, subject_.operations[step.operation]);
  const std::uint32_t situation =
      rough_occupancy(live, subject_.capacity) * 8 + static_cast<std::uint32_t>(place_of(node));
  const bool is_learning = detours_.knows_failures();
  if (is_learning) {
    traits_ = {trait(0, step, situation * 4 + std::min(step.noise, 2U)),
               trait(1, step, live),
               trait(2, step, step.list()),
               trait(3, step, step.value()),
               trait(4, step, step.key() ^ step[Variable::own]),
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
Slot Trial::node_of(const Step& step, const Operation& operation) {
  Checker& checker = runner_.checker();
  const Model& model = checker.model();
  RunLog& log = runner_.log();
  if (operation.names_node()) {
    const Word name = step[operation.nodes.front()];
    const Slot named = is_adopted(name)          ? static_cast<Slot>(name)
                       : name < runner_.length() ? log.records[name].node
                                                 : kNoSlot;
    return named != kNoSlot && model.pool().is_live(named) ? named : kNoSlot;
  }
  if (operation.takes(Variable::key)) {
    // The subject's hash function may crash too, and the step must be in the log by then.
    runner_.next_step() = step;
    log.length = runner_.length() + 1;
    const std::uint32_t bucket = checker.subject().bucket(step.key());
    log.length = runner_.length();
    return model.find_key(bucket, step.key());
  }
  if (operation.takes(ParameterKind::position))
    return step.position() < model.length(0) ? model.list(0)[static_cast<std::ptrdiff_t>(step.position())]
                                             : kNoSlot;
  if (!operation.takes(Variable::list) && subject_.model != ModelKind::sequence) return kNoSlot;
  const Sequence& list = model.list(step.list());
  if (!operation.compares_values) return list.empty() ? kNoSlot : list.front();
  if (!operation.allocates()) return model.find_value(step.list(), step.value());
  // Where a new node with that value belongs.
  const Slot* later = std::find_if(list.begin(), list.end(), [&](Slot slot) {
    const Word held = model.pool()[slot].value;
    return subject_.order == Order::ascending ? held > step.value() : held < step.value();
  });
  return later == list.end() ? kNoSlot : *later;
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

Steps applied_steps(const RunLog& log, const SubjectSpec& subject) {
  const Steps steps = log.trace(subject);
  std::vector<bool> skipped(steps.size());
  for (std::size_t index = 0; index < steps.size(); ++index)
    skipped[index] = log.records[index].was_skipped();
  return without(steps, std::move(skipped), subject);
}

}  // namespace listcheck::detail
