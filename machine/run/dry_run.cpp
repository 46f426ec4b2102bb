#include "machine/run/dry_run.hpp"

#include <fmt/core.h>

#include "machine/run/bank_hints.hpp"
#include "machine/run/emulated_subject.hpp"
#include "machine/run/room.hpp"
#include "props/checker.hpp"
#include "support/errors.hpp"

namespace listcheck::detail {
namespace {

constexpr std::uint32_t kMixedSteps = 200;
constexpr std::uint64_t kMostCycles = 8'000'000;
constexpr int kMostMoves = 6;
constexpr int kHeldThroughout = 1 << 30;

struct DryRun {
  int held = -1;  // 0 if init broke something, and one more for each step; -1 if start-up failed
  std::optional<std::uint16_t> clash;
  std::vector<bool> data = std::vector<bool>(kAddresses);
  std::string remark;

  std::pair<int, bool> merit() const { return {held, !clash}; }
};

Step some_step(const Checker& checker, const SubjectSpec& subject, std::uint16_t index, Random& random) {
  const Operation& operation = subject.operations[index];
  const Pool& pool = checker.model().pool();
  const auto some_node = [&] { return pool.live_node(random.below(pool.live())); };
  const bool seeks = pool.live() != 0 && !operation.allocates();
  Step step = plain_step(subject, index);
  for (const Parameter& parameter : operation.parameters) {
    if (parameter.kind == ParameterKind::node) {
      if (pool.live() != 0) step[parameter] = checker.model().name_of(some_node());
    } else if (seeks && (parameter.is_compared || parameter.kind == ParameterKind::key)) {
      step[parameter] = parameter.is_compared ? pool[some_node()].value : pool[some_node()].key;
    } else if (!parameter.is_home && parameter.kind != ParameterKind::new_node) {
      step[parameter] = random.below(parameter.most + 1);
    }
  }
  return step;
}

// A mix of all operations, then allocations until the pool is full, then a mix again.
int run_trace(Subject& subject, const std::function<void()>& after_each) {
  const SubjectSpec& spec = subject.spec();
  Checker checker(subject);
  bool holds = checker.start().empty();
  after_each();
  std::vector<std::uint16_t> all, allocating;
  for (std::uint32_t operation = 0; operation < spec.operations.size(); ++operation) {
    all.push_back(operation);
    if (spec.operations[operation].allocates()) allocating.push_back(operation);
  }
  Random random(0);
  std::uint64_t cycles = 0;
  std::uint32_t index = 0;
  const auto take = [&](const std::vector<std::uint16_t>& operations) {
    if (!holds || cycles > kMostCycles || operations.empty()) return;
    const Step step = some_step(checker, spec, operations[random.below(operations.size())], random);
    const StepVerdict verdict = checker.run(step, index++);
    if (verdict.skip == Skip::none) cycles += checker.outcome().cycles + spec.capacity;
    holds = verdict.broken.empty();
    after_each();
  };
  for (std::uint32_t i = 0; i < kMixedSteps / 4; ++i) take(all);
  for (std::uint32_t i = 0; i < 4 * spec.capacity && !checker.model().pool().full(); ++i) take(allocating);
  for (std::uint32_t i = 0; i < kMixedSteps; ++i) take(all);
  return holds ? kHeldThroughout : static_cast<int>(index);
}

DryRun dry_run(Descriptor descriptor, StackKind kind) {
  descriptor.interrupt.reset();
  DryRun run;
  StackUse use(kind);
  BankHints hints;
  try {
    const auto subject = std::make_unique<EmulatedSubject>(std::move(descriptor));
    subject->machine().attach(use);
    subject->machine().attach(hints);
    subject->machine().power_on();
    run.held = run_trace(*subject, [&] { run.clash = run.clash ? run.clash : use.clash(); });
    run.data = use.data();
    run.remark = hints.remark();
  } catch (const InputError&) {
    // Another stack may cure it. If none does, loading the subject reports it.
    return {};
  }
  return run;
}

std::vector<bool> claimed_at_power_on(const Descriptor& descriptor) {
  const auto memory = std::make_unique<Memory>();
  memory->load(descriptor);
  for (const Physical address : Fields(descriptor).watched())
    memory->set_flags(address, Memory::kWatched, true);
  return claimed_addresses(descriptor, *memory);
}

// A fault of the program's own goes with the stack wherever that is put, and then the first place stays.
DryRun move_stack(Descriptor& descriptor, StackKind kind, DryRun best) {
  std::vector<bool> is_used = claimed_at_power_on(descriptor), is_avoided = is_used;
  const std::optional<std::uint32_t> first_top = free_stack_top(descriptor, is_used);
  std::optional<std::uint32_t> top = first_top, best_top;
  DryRun last = best;
  for (int move = 0; top && move < kMostMoves && best.merit() != std::pair(kHeldThroughout, true); ++move) {
    // A run that broke has not shown how far a buffer goes on, so another stretch is the better guess.
    for (std::uint32_t address = *top; address > 0 && !is_avoided[address - 1]; --address)
      is_avoided[address - 1] = true;
    for (std::uint32_t address = 0; address < kAddresses; ++address) {
      const bool was_stack = address + kLeastStack >= *top && address < *top + kStackMargin;
      if (last.data[address] || was_stack) is_used[address] = is_avoided[address] = true;
    }
    top = free_stack_top(descriptor, is_avoided);
    if (!top) top = free_stack_top(descriptor, is_used);
    if (!top) break;
    descriptor.memory.default_top = top;
    last = dry_run(descriptor, kind);
    if (last.merit() == best.merit() && last.held >= 0 && !last.clash) break;
    if (last.merit() <= best.merit()) continue;
    best = last;
    best_top = top;
  }
  descriptor.memory.default_top = best_top;
  if (best_top) {
    descriptor.spec.assumptions.push_back(
        fmt::format("the memory below ${:04X} is free for a stack, as the program uses that around ${:04X}; "
                    "[memory] {} places it",
                    *best_top, *first_top, key_of(kind)));
  }
  return best;
}

}  // namespace

void fit_to_dry_run(Descriptor& descriptor) {
  // The 6502's own stack has nowhere else to go.
  const StackKind kind = is_6502(descriptor.cpu) ? StackKind::c : StackKind::cpu;
  const bool is_movable = is_default_stack(descriptor, kind);
  if (!is_movable && !BankHints::may_apply(descriptor)) return;
  DryRun run = dry_run(descriptor, is_movable ? kind : StackKind::cpu);
  if (is_movable && (run.held != kHeldThroughout || run.clash))
    run = move_stack(descriptor, kind, std::move(run));
  if (!run.remark.empty()) descriptor.spec.assumptions.push_back(run.remark);
}

void find_resting_banks(Descriptor& descriptor) {
  if (descriptor.hardware.registers.empty()) return;
  const auto machine = std::make_unique<Machine>(descriptor, Fields(descriptor).watched());
  try {
    machine->power_on();
  } catch (const InputError&) {
    // Another stack may cure it. If none does, loading the subject reports it.
  }
  descriptor.resting = machine->memory().mapper().selected();
}

}  // namespace listcheck::detail
