#include "search/explain/doubt.hpp"

#include <fmt/core.h>

#include "search/contain/replayer.hpp"
#include "search/explain/corrected_subject.hpp"
#include "search/explain/corrections.hpp"
#include "search/explain/unset_memory.hpp"
#include "search/generate/generator.hpp"
#include "search/moves.hpp"

namespace listcheck::detail {
namespace {

// Neither all zeros nor all ones, which an argument in the wrong register could match by chance.
constexpr Word kOrdinaryNumber = 0x35;
// A wrong description shows within a few steps.
constexpr std::size_t kLongestDoubtedTrace = 4;
// The search that a correction must pass. Each step reads every node and list, so the readings bound it too.
constexpr std::uint32_t kCases = 12;
constexpr std::uint32_t kMostStepsInACase = 256;
constexpr std::uint32_t kMostReadings = 1'000'000;
constexpr double kNativeHangSeconds = 0.25;
constexpr double kEmulatedHangSeconds = 5;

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

// Whether the last step's operation also fails in each of a few ordinary calls. A fault in the code mostly
// spares some, and then a register that happens to hold the right thing is no evidence.
bool never_works(Sandbox& sandbox, std::span<const Step> failing) {
  const Description& subject = sandbox.description();
  if (failing.empty() || is_misuse(failing.back(), subject)) return false;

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

std::uint32_t affordable_steps(const Description& subject) {
  return kMostReadings / (subject.capacity + subject.lists);
}

// The failing trace, and then a short search.
bool passes(Subject& subject, const Correction& correction, std::span<const Step> failing, Board& board) {
  const Description& description = subject.description();
  CorrectedSubject corrected(subject, correction);
  Runner runner(corrected, Reading::walk, board);
  if (!runner.replay(failing)) return false;

  Generator generator(runner.checker());
  std::uint32_t left = affordable_steps(description);
  bool was_full = false;
  for (std::uint32_t index = 0; index < kCases && left > 0; ++index) {
    if (!runner.start()) return false;
    const Plan plan = draw_plan(1, index);
    const std::uint32_t steps =
        std::min({generator.begin(plan), plan.is_grand_tour ? left : kMostStepsInACase, left});
    for (std::uint32_t count = 0; count < steps; ++count) {
      Step step;
      generator.next(step);
      if (!runner.run(step).broken.empty()) return false;
      was_full |= runner.checker().model().pool().full();
    }
    left -= steps;
  }
  // Only a full pool shows whether the code takes the end of its free list for a null.
  return !correction.null || description.free != FreeKind::list || was_full;
}

// The words of the first correction with which the subject passes. One may crash or hang it, so they are
// tried in a child, which announces each; the next child takes over from there.
std::string passing_correction(Sandbox& sandbox, const Failure& failure) {
  const Description& subject = sandbox.description();
  const bool doubts_call = never_works(sandbox, failure.steps);
  const auto has_cell = [](const Evidence& evidence) { return evidence.finding.cell.has_value(); };
  if (!doubts_call && std::none_of(failure.evidence.begin(), failure.evidence.end(), has_cell)) return {};

  const SharedBoard board = make_board();
  for (std::size_t tried = 0;;) {
    const std::size_t first = tried;
    Child child(*board, subject.native ? kNativeHangSeconds : kEmulatedHangSeconds, Child::Output::discarded,
                [&](Channel& parent) {
                  const std::vector<Correction> corrections =
                      likely_corrections(sandbox.subject, failure, doubts_call, *board);
                  const std::size_t count =
                      std::min<std::size_t>(corrections.size(), affordable_steps(subject));
                  for (std::size_t index = first; index < count; ++index) {
                    parent.send("?");
                    if (!passes(sandbox.subject, corrections[index], failure.steps, *board)) continue;
                    parent.send("=" + corrections[index].words);
                    return;
                  }
                  parent.send("=");
                });
    while (const std::optional<std::string> message = child.receive()) {
      if (message->starts_with('=')) return message->substr(1);
      ++tried;
    }
    if (tried == first) return {};
  }
}

}  // namespace

std::string find_doubt(Sandbox& sandbox, const Failure& failure) {
  // A step that breaks one of these has otherwise worked.
  const bool has_worked =
      failure.signature() == Property::interrupt || failure.signature() == Property::cycles;
  if (has_worked) return {};
  const std::string words =
      failure.steps.size() <= kLongestDoubtedTrace ? passing_correction(sandbox, failure) : "";
  if (words.empty()) return unset_memory_hint(sandbox, failure);
  return fmt::format(
      "This trace and a short search both pass if {}. So the {} may be at fault rather than the code.", words,
      sandbox.description().native ? "adapter" : "descriptor");
}

}  // namespace listcheck::detail
