#include "machine/starter/samples.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace listcheck::detail::starter {
namespace {

constexpr unsigned kShortEpisodes = 24, kShortSteps = 20, kBrimSteps = 30, kRefusals = 12;
constexpr unsigned kMostFaults = 6;  // in an episode: a field that went wrong unseen spoils all that follows
constexpr unsigned kFewNodes = 6;

using SharedState = std::shared_ptr<const State>;

class Sampler {
 public:
  Sampler(const Context& context, const Fit& fit)
      : context_(context), structure_(fit.structure), trials_(context, fit.structure) {
    for (const BoundRoutine& routine : fit.routines) {
      if (routine.routine == structure_.inserter.routine) inserter_ = &routine;
      if (routine.is_known()) routines_.push_back(&routine);
    }
  }

  Samples take() {
    const SharedState empty = std::make_shared<const State>(trials_.start());
    begin(empty);
    lists_ = {0};
    while (!pool().full() && faults_ < kMostFaults && step(*inserter_, 0)) {
    }
    samples_.fill = samples_.all.size();
    const SharedState full = state_;
    for (unsigned list = 1; list < std::min(structure_.lists, kFewNodes); ++list) {
      begin(empty);
      lists_ = {list};
      for (unsigned i = 0; i < kLeastNodes; ++i) step(*inserter_, 0);
    }
    // Each refusal by itself, so that a fault elsewhere cannot keep it from being seen.
    for (const BoundRoutine* routine : routines_) {
      for (unsigned i = 0; i < kRefusals && hangs_ < kMostFaults; ++i) {
        begin(growth_of(*routine) == Growth::allocates ? full : empty);
        step(*routine, ++noise_);
      }
      hangs_ = 0;
    }
    for (unsigned episode = 0; episode < kShortEpisodes; ++episode) {
      begin(empty);
      stay_near(1 + episode % kFewNodes, kShortSteps, true);
    }
    const unsigned capacity = structure_.capacity;
    for (unsigned episode = 0; episode < (capacity > 64 ? 1 : 3); ++episode) {
      begin(empty);
      for (const unsigned target : {capacity, 0U, capacity, capacity / 2, capacity}) {
        for (unsigned i = 0; i < 3 * capacity && pool().live() != target; ++i) stay_near(target, 1, false);
        stay_near(target, kBrimSteps, false);
      }
    }
    return std::move(samples_);
  }

 private:
  const Pool& pool() const { return state_->model.pool(); }
  Growth growth_of(const BoundRoutine& routine) { return trials_.operation(routine.meaning).growth; }

  void begin(const SharedState& state) {
    state_ = state;
    trials_.go_to(*state_);
    faults_ = 0;
    lists_ = {random_.below(structure_.lists), random_.below(structure_.lists), structure_.lists - 1};
  }

  void stay_near(unsigned target, unsigned steps, bool may_clear) {
    for (unsigned i = 0; i < steps && faults_ < kMostFaults; ++i) {
      const Growth wanted =
          pool().live() < target || target == structure_.capacity ? Growth::allocates : Growth::frees_one;
      const bool is_steered = !random_.one_in(steps == 1 ? 6 : 2);
      std::vector<const BoundRoutine*> choices;
      for (const BoundRoutine* routine : routines_) {
        const Growth growth = growth_of(*routine);
        const bool clears = growth == Growth::frees_many;
        if (is_steered ? growth == wanted || (clears && target == 0) : !clears || may_clear)
          choices.push_back(routine);
      }
      if (!choices.empty()) step(*choices[random_.below(choices.size())], ++noise_);
    }
  }

  // Says whether it behaved. If not, it is undone.
  bool step(const BoundRoutine& routine, std::uint64_t noise) {
    Model model = state_->model;
    const std::optional<Request> request = trials_.draw(routine.meaning, model, lists_, random_);
    if (!request) return true;
    Sample sample{&routine, *request, trials_.run(routine, model, *request, noise)};
    if (!sample.trial.behaved) {
      ++faults_;
      hangs_ += sample.trial.run.returned() ? 0 : 1;
      samples_.shows_fault = true;
      trials_.go_to(*state_);
      return false;
    }
    sample.is_plain = noise == 0;
    if (sample.trial.answer.node != kNoSlot) sample.popped_value = pool()[sample.trial.answer.node].value;
    const unsigned live = pool().live(), capacity = structure_.capacity;
    const SharedState after = std::make_shared<const State>(State{context_.testbed.save(), std::move(model)});
    if (live <= kFewNodes || live + kLeastNodes >= capacity || random_.one_in(capacity / 12 + 1)) {
      sample.before = state_;
      sample.after = after;
    }
    for (const Address address : sample.trial.run.read_before_written()) samples_.is_state[address] = true;
    samples_.all.push_back(std::move(sample));
    state_ = after;
    return true;
  }

  const Context& context_;
  const Structure& structure_;
  Trials trials_;
  const BoundRoutine* inserter_ = nullptr;
  std::vector<const BoundRoutine*> routines_;
  Random random_{2};
  std::uint64_t noise_ = 0;
  Samples samples_;
  SharedState state_;
  std::vector<unsigned> lists_;
  unsigned faults_ = 0, hangs_ = 0;
};

// Beside the routine that frees a node there is often one that only unlinks it.
bool makes_room(Trials& trials, const State& full, const BoundRoutine& routine) {
  Random random(3);
  const unsigned first_list[] = {0};
  for (unsigned i = 0; i < kLeastNodes; ++i) {
    trials.go_to(full);
    Model model = full.model;
    bool behaved = true;
    for (unsigned freed = 0; freed < 2 && behaved; ++freed) {
      const auto request = trials.draw(routine.meaning, model, first_list, random);
      behaved = request && trials.run(routine, model, *request, 0).behaved;
    }
    if (!behaved || trials.insert(model, 0).behaved) return true;
  }
  return false;
}

// The first list refuses a node, and the last one takes it.
bool has_limit_per_list(Trials& trials, const State& full, const Structure& structure) {
  const auto refuses = [&](unsigned list) {
    trials.go_to(full);
    Model model = full.model;
    return trials.insert(model, list).behaved;
  };
  return refuses(0) && !refuses(structure.lists - 1);
}

}  // namespace

void try_full_pool(const Context& context, Fit& fit) {
  Structure& structure = fit.structure;
  if (structure.model == ModelKind::pool || structure.caller_supplies) return;
  Trials refusing(context, structure);
  State full = refusing.start();
  while (!full.model.pool().full()) {
    if (!refusing.insert(full.model, 0).behaved) return;
  }
  full.memory = context.testbed.save();
  for (BoundRoutine& routine : fit.routines) {
    const bool frees = routine.is_known() && refusing.operation(routine.meaning).growth == Growth::frees_one;
    if (frees && routine.routine->is_suggested && !makes_room(refusing, full, routine))
      routine.doubt =
          "it unlinks a node that is never handed out again; if that is a fault, name it with --op";
  }
  if (has_limit_per_list(refusing, full, structure)) {
    structure.doubts["nodes.count"] = fmt::format(
        "the capacity: one list took only {} nodes, and then another still took one. If each list has a "
        "limit, write the whole pool here, and add requires = \"length < {}\" to the insertions",
        structure.capacity, structure.capacity);
  }
  for (const WhenFull choice : {WhenFull::refuse, WhenFull::drop_front, WhenFull::drop_back}) {
    structure.when_full = choice;
    Trials trials(context, structure);
    trials.go_to(full);
    Model model = full.model;
    unsigned calls = 0;
    while (calls <= structure.capacity && trials.insert(model, 0).behaved) ++calls;
    if (calls > structure.capacity) return;
  }
  structure.when_full = WhenFull::refuse;
}

Samples take_samples(const Context& context, Fit& fit) {
  Samples samples = Sampler(context, fit).take();
  Structure& structure = fit.structure;
  const bool sorts = std::any_of(fit.routines.begin(), fit.routines.end(), [](const BoundRoutine& each) {
    return each.is_known() && keeps_order(each.meaning);
  });
  if (!samples.shows_fault || !sorts || structure.values.empty()) return samples;
  const Structure whole = structure;
  if (structure.value->high) {
    structure.high_bytes = 0x80;
  } else {
    std::erase_if(structure.values, [](std::uint8_t value) { return value >= 0x80; });
  }
  Samples positive = Sampler(context, fit).take();
  structure = whole;
  if (positive.shows_fault) return samples;
  const int bits = structure.value->high ? 16 : 8;
  structure.doubts["nodes.value_bits"] = fmt::format(
      "the order went wrong only for values with the top bit set. If they are signed or never so large, "
      "write {}; or else {}",
      bits - 1, bits);
  return positive;
}

}  // namespace listcheck::detail::starter
