#include "report/diagnosis/diagnosis.hpp"

#include <fmt/core.h>

#include "models/arena.hpp"
#include "report/diagnosis/corrected_subject.hpp"
#include "report/diagnosis/corrections.hpp"
#include "report/diagnosis/unset_memory.hpp"
#include "search/contain/replayer.hpp"
#include "search/generate/generator.hpp"
#include "search/moves.hpp"

namespace listcheck::detail {
namespace {

// Neither all zeros nor all ones, which an argument in the wrong register could match by chance.
constexpr Word kOrdinaryNumber = 0x35;
// Four of these fit in nearly any arena.
constexpr Word kOrdinarySize = 5;
// A wrong descriptor or adapter shows within a few steps.
constexpr std::size_t kLongestDiagnosedTrace = 4;
// The search that a correction must pass. Each step reads every node and list, so the readings bound it too.
constexpr std::uint32_t kCases = 12;
constexpr std::uint32_t kMostStepsInACase = 256;
constexpr std::uint32_t kMostReadings = 1'000'000;
constexpr double kNativeHangSeconds = 0.25;
constexpr double kEmulatedHangSeconds = 5;

bool is_misuse(const Step& step, const SubjectSpec& subject) {
  const Operation& operation = subject.operations[step.operation];
  if (!operation.names_node())
    return operation.survives(Misuse::live_node) && step[operation.nodes.back()] != kNoSlot;
  const Parameter& node = operation.nodes.front();
  return step[node] == kNullNode || (node.home != kNoVariable && step[node.home] != kOwnList);
}

// The calls of `operation` after `nodes` allocations, each as a whole trace.
std::vector<Steps> ordinary_uses(const SubjectSpec& subject, std::uint16_t operation, std::uint32_t nodes) {
  const auto key = [&](std::uint32_t index) {
    return (kOrdinaryNumber + index) & all_ones(subject.key_bits);
  };
  const auto list = static_cast<std::uint16_t>(subject.model == ModelKind::lists ? subject.lists - 1 : 0);
  Choices choices{.lists = {list},
                  .values = {kOrdinaryNumber & all_ones(subject.value_bits)},
                  .keys = {key(0), key(nodes)},
                  .noise = subject.takes_noise ? 1U : 0U};
  if (subject.model == ModelKind::allocator)
    choices.values = choices.sizes = {size_offset(kOrdinarySize, subject.arena)};
  const std::optional<std::uint16_t> allocation = plain_allocation(subject);
  Steps fill;
  for (std::uint32_t index = 0; allocation && index < nodes; ++index) {
    Step& step = fill.emplace_back(plain_step(subject, *allocation));
    set_if_taken(step, Variable::list, list, subject);
    set_if_taken(step, Variable::value, choices.values.front(), subject);
    set_if_taken(step, Variable::key, key(index), subject);
    choices.nodes.push_back(index);
  }
  if (subject.operations[operation].takes(Variable::from)) add_once(choices.lists, std::uint16_t{0});

  std::vector<Steps> traces;
  for (const Step& move : moves_of(subject, choices)) {
    if (move.operation == operation && !is_misuse(move, subject)) traces.emplace_back(fill).push_back(move);
  }
  return traces;
}

// Whether the last step's operation also fails in each of a few ordinary calls. A fault in the code mostly
// spares some, and then a register that happens to hold the right thing is no evidence.
bool never_works(Sandbox& sandbox, std::span<const Step> failing) {
  const SubjectSpec& subject = sandbox.spec();
  if (failing.empty() || is_misuse(failing.back(), subject)) return false;

  // Where the subject chooses the values, a search for ours can only miss.
  const Operation& operation = subject.operations[failing.back().operation];
  const bool may_miss =
      subject.value_from_subject && operation.takes(Variable::value) && !operation.allocates();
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

std::uint32_t affordable_steps(const SubjectSpec& subject) {
  return kMostReadings / (subject.capacity + subject.lists);
}

// The failing trace, and then a short search.
bool passes(Subject& subject, const Correction& correction, std::span<const Step> failing, RunLog& log) {
  const SubjectSpec& spec = subject.spec();
  CorrectedSubject corrected(subject, correction);
  Runner runner(corrected, Reading::walk, log);
  if (!runner.replay(failing)) return false;

  Generator generator(runner.checker());
  std::uint32_t left = affordable_steps(spec);
  bool was_full = false, has_held = false;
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
      has_held |= runner.checker().model().pool().live() != 0;
    }
    left -= steps;
  }
  // An allocator that promises nothing passes by refusing everything.
  if (spec.model == ModelKind::allocator) return has_held;
  // Only a full pool shows whether the code takes the end of its free list for a null.
  return !correction.null || spec.free != FreeKind::list || was_full;
}

// The words of the first correction with which the subject passes. One may crash or hang it, so they are
// tried in a child, which announces each; the next child takes over from there.
std::string passing_correction(Sandbox& sandbox, const Failure& failure) {
  const SubjectSpec& subject = sandbox.spec();
  const bool suspects_call = never_works(sandbox, failure.steps);
  const auto has_cell = [](const Evidence& evidence) { return evidence.finding.cell.has_value(); };
  if (!suspects_call && std::none_of(failure.evidence.begin(), failure.evidence.end(), has_cell)) return {};

  const SharedRunLog log = make_run_log();
  for (std::size_t tried = 0;;) {
    const std::size_t first = tried;
    Child child(*log, subject.native ? kNativeHangSeconds : kEmulatedHangSeconds, Child::Output::discarded,
                [&](Channel& parent) {
                  const std::vector<Correction> corrections =
                      likely_corrections(sandbox.subject, failure, suspects_call, *log);
                  const std::size_t count =
                      std::min<std::size_t>(corrections.size(), affordable_steps(subject));
                  for (std::size_t index = first; index < count; ++index) {
                    parent.send("?");
                    if (!passes(sandbox.subject, corrections[index], failure.steps, *log)) continue;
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

std::string diagnose(Sandbox& sandbox, const Failure& failure) {
  // A step that breaks one of these has otherwise worked.
  const bool has_worked =
      failure.signature() == Property::interrupt || failure.signature() == Property::cycles;
  if (has_worked) return {};
  const std::string words =
      failure.steps.size() <= kLongestDiagnosedTrace ? passing_correction(sandbox, failure) : "";
  if (words.empty()) return unset_memory_hint(sandbox, failure);
  return fmt::format(
      "This trace and a short search both pass if {}. So the {} may be at fault rather than the code.", words,
      sandbox.spec().native ? "adapter" : "descriptor");
}

}  // namespace listcheck::detail
