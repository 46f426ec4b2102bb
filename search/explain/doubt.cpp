#include "search/explain/doubt.hpp"

#include "search/contain/replayer.hpp"
#include "search/moves.hpp"

namespace listcheck::detail {
namespace {

// Neither all zeros nor all ones, which an argument in the wrong register could match by chance.
constexpr Word kOrdinaryNumber = 0x35;

bool is_misuse(const Step& step, const Description& subject) {
  const Action action = subject.operations[step.operation].action;
  const std::uint16_t claimed = takes(action, Variable::from) ? step.from : step.list;
  return names_node(action) &&
         (step.node == kNullNode || (takes(action, Variable::list) && claimed != kOwnList));
}

// The calls of `operation` after `nodes` allocations, each as a whole trace.
std::vector<Steps> ordinary_uses(const Description& subject, std::uint16_t operation, std::uint32_t nodes) {
  const auto key = [&](std::uint32_t index) {
    return (kOrdinaryNumber + index) & all_ones(subject.key_bits);
  };
  const auto list = static_cast<std::uint16_t>(subject.model == ModelKind::lists ? subject.lists - 1 : 0);
  Choices choices{.lists = {list},
                  .values = {kOrdinaryNumber & all_ones(subject.value_bits)},
                  .keys = {key(0), key(nodes)},
                  .noise = subject.takes_noise ? 1U : 0U};
  const std::optional<std::uint16_t> allocation = plain_allocation(subject);
  Steps fill;
  for (std::uint32_t index = 0; allocation && index < nodes; ++index) {
    const Action action = subject.operations[*allocation].action;
    fill.push_back({.operation = *allocation,
                    .list = list,
                    .value = takes(action, Variable::value) ? choices.values.front() : 0,
                    .key = takes(action, Variable::key) ? key(index) : 0});
    choices.nodes.push_back(index);
  }
  if (takes(subject.operations[operation].action, Variable::from)) add_once(choices.lists, std::uint16_t{0});

  std::vector<Steps> traces;
  for (const Step& move : moves_of(subject, choices)) {
    if (move.operation == operation && !is_misuse(move, subject)) traces.emplace_back(fill).push_back(move);
  }
  return traces;
}

}  // namespace

bool never_works(Sandbox& sandbox, std::span<const Step> failing) {
  const Description& subject = sandbox.description();
  const bool is_first_use =
      failing.size() == 1 || (failing.size() == 2 && failing[0].operation != failing[1].operation);
  if (!is_first_use || is_misuse(failing.back(), subject)) return false;

  // Where the subject chooses the values, a search for ours can only miss.
  const Action action = subject.operations[failing.back().operation].action;
  const bool may_miss = subject.value_from_subject && takes(action, Variable::value) && !allocates(action);
  Replayer replayer(sandbox, sandbox.short_hang_seconds());
  for (const std::uint32_t nodes : {3, 1, 0}) {
    for (const Steps& trace : ordinary_uses(subject, failing.back().operation, nodes)) {
      const Replayed& replayed = replayer.run(trace);
      if (!replayed.broken.empty() || replayed.records.size() != trace.size()) continue;
      const StepRecord& use = replayed.records.back();
      if (!use.was_skipped() && (may_miss || !use.refused)) return false;
    }
  }
  return true;
}

}  // namespace listcheck::detail
