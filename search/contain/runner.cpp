#include "search/contain/runner.hpp"

#include "search/contain/signals.hpp"

namespace listcheck::detail {

bool Runner::start() {
  log_.length = length_ = 0;
  log_.state = RunLog::State::running;
  log_.pulse = log_.pulse + 1;
  count_relaxed(log_.tally.traces);
  growth_.begin_trace();
  const PropertySet broken = checker_.start();
  // Those that init leaves.
  const Model& model = checker_.model();
  store_relaxed(log_.tally.peak_live, std::max(log_.tally.peak_live, model.pool().live()));
  for (std::uint32_t index = 0; index < model.pool().live(); ++index)
    store_relaxed(log_.tally.list_was_used[model.list_of(model.pool().live_node(index))], 1);
  return accept(broken);
}

void Runner::finish() {
  log_.pulse = log_.pulse + 1;
  log_.is_finishing = 1;
  checker_.subject().tear_down();
  log_.is_finishing = 0;
  if (checker_.subject().spec().native) raise_due_alarm();
}

std::uint32_t Runner::steps_allowed() {
  if (log_.must_stop) return 0;
  if (!checker_.subject().spec().native) return MemoryGrowth::kMostStepsBetweenLooks;
  const std::uint32_t steps = growth_.steps_allowed();
  if (steps == 0) log_.has_cut_a_trace = 1;
  return steps;
}

bool Runner::run_next() {
  const Step& step = next_step();
  return run_logged(checker_.operation(step.operation), step.operation,
                    [&](std::uint32_t index) { return checker_.run(step, index); });
}

StepVerdict Runner::run(const Step& step) {
  Step& placed = next_step() = step;
  bool is_tied = true;
  for (const Parameter& parameter : checker_.operation(placed.operation).live_nodes()) {
    if (!is_loose(placed[parameter])) continue;
    placed[parameter] = tie_down(static_cast<NodeName>(placed[parameter]));
    is_tied &= placed[parameter] != kNullNode;
  }
  tie_positions(placed);
  if (!is_tied) {
    checker_.pass_over(length_);
    log_.records[length_] = {.skip = Skip::no_node};
    log_.length = ++length_;
    return {.skip = Skip::no_node};
  }
  StepRecord& record = log_.records[length_] = {};
  const auto live = static_cast<std::uint16_t>(checker_.model().pool().live());
  const StepVerdict verdict = advance(checker_.operation(placed.operation), placed.operation,
                                      [&](std::uint32_t index) { return checker_.run(placed, index); });
  record = {verdict.node, verdict.skip, verdict.refused, live};
  return verdict;
}

bool Runner::replay(std::span<const Step> steps) {
  if (!start()) return false;
  for (const Step& step : steps) {
    if (!run(step).broken.empty()) return false;
  }
  return end();
}

bool Runner::skim(std::span<const Step> steps) {
  if (!start()) return false;
  const std::vector<Operation>& operations = checker_.subject().spec().operations;
  const auto adds = [&](std::size_t index) {
    return index < steps.size() && operations[steps[index].operation].allocates();
  };
  for (std::size_t index = 0; index < steps.size(); ++index) {
    const Reading usual = checker_.read_by(Reading::none);
    if (!adds(index) || !adds(index + 1)) checker_.read_by(usual);
    const bool holds = run(steps[index]).broken.empty();
    checker_.read_by(usual);
    if (!holds) return false;
  }
  return end();
}

std::uint32_t Runner::tie_down(std::uint32_t loose_name) const {
  const SubjectSpec& subject = checker_.subject().spec();
  const std::uint32_t way = loose_name >> 29 & 3;
  const std::uint32_t list = loose_name >> 16 & 0x1FFF;
  const std::uint32_t number = loose_name & 0xFFFF;
  if (way == 0)
    return number < subject.capacity ? checker_.model().name_of(static_cast<Slot>(number)) : kNullNode;

  const Model& model = checker_.model();
  if (list >= subject.lists || number >= model.length(list)) return kNullNode;
  const std::uint32_t place = way == 1 ? number : model.length(list) - 1 - number;
  return checker_.model().name_of(subject.model == ModelKind::pool ? model.pool().live_node(place)
                                                                   : model.list(list)[place]);
}

void Runner::tie_positions(Step& step) const {
  const Operation& operation = checker_.operation(step.operation);
  if (!operation.takes(ParameterKind::position)) return;
  const Word last = std::max(position_count(operation, checker_.model(), checker_.subject().spec()), 1U) - 1;
  for (const Parameter& parameter : operation.plain) {
    Word& position = step[parameter];
    if (parameter.kind != ParameterKind::position || !is_loose(position)) continue;
    const Word number = std::min(position & 0xFFFF, last);
    position = position >= position_from_end(0) ? last - number : number;
  }
}

void Runner::post_failure(PropertySet broken) {
  log_.broken = broken;
  log_.suspect = kNoSlot;
  for (const Finding& finding : checker_.findings()) {
    if (!finding.cell || !is_node_field(finding.cell->field) || !checker_.subject().spec().has_nodes())
      continue;
    log_.suspect = static_cast<Slot>(finding.cell->index);
    break;
  }
  log_.state = RunLog::State::failed;
}

}  // namespace listcheck::detail
