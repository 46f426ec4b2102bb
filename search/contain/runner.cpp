#include "search/contain/runner.hpp"

#include "search/contain/signals.hpp"

namespace listcheck::detail {

bool Runner::start() {
  board_.length = length_ = 0;
  board_.state = Board::State::running;
  board_.pulse = board_.pulse + 1;
  count_relaxed(board_.tally.traces);
  growth_.begin_trace();
  return accept(checker_.start());
}

void Runner::finish() {
  board_.pulse = board_.pulse + 1;
  board_.is_finishing = 1;
  checker_.subject().tear_down();
  board_.is_finishing = 0;
  if (checker_.subject().description().native) raise_due_alarm();
}

std::uint32_t Runner::steps_allowed() {
  if (board_.must_stop) return 0;
  if (!checker_.subject().description().native) return Growth::kMostStepsBetweenLooks;
  const std::uint32_t steps = growth_.steps_allowed();
  if (steps == 0) board_.has_cut_a_trace = 1;
  return steps;
}

StepVerdict Runner::run(const Step& step) {
  Step placed = step;
  if (placed.node != kNullNode && placed.node >= kLooseName) {
    placed.node = tie_down(placed.node);
    if (placed.node == kNullNode) {
      next_step() = placed;
      checker_.pass_over(length_);
      board_.records[length_] = {.skip = Skip::no_node};
      board_.length = ++length_;
      return {.skip = Skip::no_node};
    }
  }
  StepRecord& record = board_.records[length_] = {};
  const StepVerdict verdict =
      advance(placed, [&](Checker& checker, std::uint32_t index) { return checker.run(placed, index); });
  record = {verdict.node, verdict.skip, verdict.refused};
  return verdict;
}

bool Runner::replay(std::span<const Step> steps) {
  if (!start()) return false;
  for (const Step& step : steps) {
    if (!run(step).broken.empty()) return false;
  }
  return true;
}

bool Runner::skim(std::span<const Step> steps) {
  if (!start()) return false;
  const std::vector<Operation>& operations = checker_.subject().description().operations;
  const auto adds = [&](std::size_t index) {
    return index < steps.size() && allocates(operations[steps[index].operation].action);
  };
  for (std::size_t index = 0; index < steps.size(); ++index) {
    const Reading usual = checker_.read_by(Reading::none);
    if (!adds(index) || !adds(index + 1)) checker_.read_by(usual);
    const bool holds = run(steps[index]).broken.empty();
    checker_.read_by(usual);
    if (!holds) return false;
  }
  return true;
}

std::uint32_t Runner::tie_down(std::uint32_t loose_name) const {
  const Description& subject = checker_.subject().description();
  const std::uint32_t way = loose_name >> 29 & 3;
  const std::uint32_t list = loose_name >> 16 & 0x1FFF;
  const std::uint32_t number = loose_name & 0xFFFF;
  if (way == 0) return number < subject.capacity ? checker_.maker_of(static_cast<Slot>(number)) : kNullNode;

  const Model& model = checker_.model();
  if (list >= subject.lists || number >= model.length(list)) return kNullNode;
  const std::uint32_t place = way == 1 ? number : model.length(list) - 1 - number;
  return checker_.maker_of(subject.model == ModelKind::pool ? model.pool().live_node(place)
                                                            : model.list(list)[place]);
}

void Runner::post_failure(PropertySet broken) {
  board_.broken = broken;
  board_.suspect = kNoSlot;
  for (const Finding& finding : checker_.findings()) {
    if (!finding.cell || !is_node_field(finding.cell->field)) continue;
    board_.suspect = static_cast<Slot>(finding.cell->index);
    break;
  }
  board_.state = Board::State::failed;
}

}  // namespace listcheck::detail
