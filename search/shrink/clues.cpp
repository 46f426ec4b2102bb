#include "search/shrink/clues.hpp"

#include <unordered_set>

#include "models/operations.hpp"
#include "search/moves.hpp"

namespace listcheck::detail {
namespace {

constexpr std::size_t kStepsUnderSuspicion = 3;
// Beyond what a fill takes: those that the trace's own ending uses, and the spare ones.
constexpr std::size_t kExtraKeys = 16;
// Filling one bucket takes time that grows as the square.
constexpr std::size_t kLongestChain = 1024;

// The list that one of a step's variables stands for, as far as the trace alone tells.
std::uint16_t list_of(const Attempts& attempts, std::size_t index, Variable variable) {
  const Steps& steps = attempts.best().steps;
  while (steps[index][variable] == kOwnList) {
    const std::span<const Parameter> nodes = attempts.operation_at(index).live_nodes();
    const auto housed = std::find_if(nodes.begin(), nodes.end(),
                                     [&](const Parameter& each) { return each.home == variable; });
    const Word name = steps[index][housed == nodes.end() ? nodes.front() : *housed];
    if (!is_of_step(name)) return 0;
    index = name & kStepBits;
    variable = Variable::list;
  }
  return static_cast<std::uint16_t>(steps[index][variable]);
}

// In the failing step's list and out of it; then with the value and noise that the trace has.
Steps fillers_for(const SubjectSpec& subject, const Clues& clues) {
  Steps fillers;
  for (std::size_t index = 0; index < subject.operations.size(); ++index) {
    const Operation& operation = subject.operations[index];
    if (!operation.allocates() || operation.names_node() || operation.is_left_out) continue;
    Step filler = plain_step(subject, index);
    set_if_taken(filler, Variable::list, clues.list, subject);
    fillers.push_back(filler);
    set_if_taken(filler, Variable::list, clues.other_list, subject);
    if (fillers.size() == 1) add_once(fillers, filler);
  }
  if (fillers.empty()) return {};
  Step own = fillers[0];
  // So that a node can go before them all.
  set_if_taken(own, Variable::value, 1, subject);
  if (clues.sorts) fillers.push_back(own);
  const Step& model = clues.maker_of(clues.suspects.empty() ? 0 : clues.suspects[0]);
  const Operation& making = subject.operations[model.operation];
  own =
      converted(model, making.allocates() && !making.names_node() ? model.operation : own.operation, subject);
  set_if_taken(own, Variable::list, clues.list, subject);
  for (const Parameter& parameter : subject.operations[own.operation].new_nodes()) own[parameter] = kNoSlot;
  set_if_taken(own, Variable::key, 0, subject);
  add_once(fillers, own);
  return fillers;
}

// Items of one value could change places unseen. Upward and downward are a heap's two extremes.
std::vector<Fill> counting_fills(const SubjectSpec& subject, const Steps& fillers, std::size_t length) {
  std::vector<Fill> fills;
  for (const Step& filler : fillers) {
    if (filler != plain_step(subject, filler.operation)) continue;
    for (const bool is_upward : {true, false}) {
      Steps& steps = fills.emplace_back(Fill{Steps(length, filler)}).steps;
      for (std::size_t index = 0; index < length; ++index)
        steps[index][Variable::value] =
            (is_upward ? index + 1 : length - index) & all_ones(subject.value_bits);
    }
  }
  return fills;
}

// For a subject that limits the length of each list.
Fill dealt_to_every_list(Fill fill, const SubjectSpec& subject) {
  for (std::size_t index = 0; index < fill.steps.size(); ++index)
    set_if_taken(fill.steps[index], Variable::list, index % subject.lists, subject);
  return fill;
}

// Takes `first` and then `rest`, but no key twice, and none that is `barred`.
Fill keyed_fill(Step filler, std::size_t length, std::unordered_set<Word> barred, std::span<const Word> first,
                const KeysAround& rest) {
  Fill fill;
  const auto reserve = [&](const std::vector<Word>& keys, std::size_t count) {
    for (auto key = keys.rbegin(); key != keys.rend() && count > 0; ++key) {
      if (!barred.insert(*key).second) continue;
      fill.spare_keys.push_back(*key);
      --count;
    }
  };
  const auto take = [&](std::span<const Word> keys) {
    for (const Word key : keys) {
      filler[Variable::key] = key;
      if (fill.steps.size() < length && barred.insert(key).second) fill.steps.push_back(filler);
    }
  };
  reserve(rest.sharing, 2);
  reserve(rest.apart, 1);
  take(first);
  take(rest.apart);
  take(rest.sharing);
  // With few keys, the fill needs every one.
  barred.clear();
  for (const Step& step : fill.steps) barred.insert(step.key());
  take(rest.apart);
  take(rest.sharing);
  return fill;
}

// The failing step's bucket is left empty, or gets two keys, or one; or the keys are the trace's; or it gets
// all.
std::vector<Fill> map_fills(Attempts& attempts, const Clues& clues, const Steps& fillers,
                            std::size_t length) {
  const Steps& steps = attempts.best().steps;
  const bool has_key = attempts.operation_at(steps.size() - 1).takes(Variable::key);
  const Word anchor = has_key ? clues.failing.key() : clues.last_allocation.key();
  const KeysAround& around = attempts.keys_around(anchor, length + kExtraKeys);
  std::unordered_set<Word> barred{anchor};
  for (const Slot slot : clues.suspects) barred.insert(clues.maker_of(slot).key());
  std::vector<Word> sharing = around.sharing, own;
  std::erase_if(sharing, [&](Word key) { return barred.contains(key); });
  for (std::size_t index = 0; index < steps.size(); ++index) {
    if (attempts.operation_at(index).allocates()) own.push_back(steps[index].key());
  }

  const auto starting_with = [&](std::size_t count) {
    return keyed_fill(fillers.front(), length, barred, {sharing.data(), std::min(count, sharing.size())},
                      around);
  };
  std::vector<Fill> fills{starting_with(0), starting_with(2), starting_with(1),
                          keyed_fill(fillers.back(), length, {}, own, around), starting_with(kLongestChain)};
  fills.back().is_one_chain = true;
  return fills;
}

}  // namespace

Clues::Clues(const Attempts& attempts)
    : failing(attempts.best().steps.back()),
      last_allocation(plain_step(attempts.subject(), plain_allocation(attempts.subject()).value_or(0))),
      makers(attempts.subject().capacity) {
  const Replayed& best = attempts.best();
  const SubjectSpec& subject = attempts.subject();
  Slot newest = kNoSlot;
  for (std::size_t index = 0; index < attempts.length(); ++index) {
    const StepRecord& record = best.records[index];
    const Growth growth = attempts.operation_at(index).growth;
    if (growth == Growth::allocates) last_allocation = best.steps[index];
    if (record.refused) continue;
    if (growth == Growth::allocates) ++allocations;
    if (growth == Growth::allocates && record.node != kNoSlot) makers[newest = record.node] = last_allocation;
    if (index + 1 < attempts.length())
      frees += growth == Growth::frees_one                                 ? 1
               : growth == Growth::frees_many || growth == Growth::unknown ? subject.capacity
                                                                           : 0;
  }

  for (std::size_t back = 1; back <= std::min(kStepsUnderSuspicion, attempts.length()); ++back) {
    const std::size_t index = attempts.length() - back;
    add_once(suspects, best.records[index].node);
    for (const Parameter& parameter : attempts.operation_at(index).live_nodes())
      add_once(suspects, attempts.slot_of(best.steps[index][parameter]));
    add_once(suspects, best.suspect);
    add_once(suspects, newest);
  }
  std::erase(suspects, kNoSlot);

  sorts = subject.model == ModelKind::sequence;
  if (subject.model != ModelKind::lists) return;
  sorts = std::any_of(subject.operations.begin(), subject.operations.end(), follows_order);
  other_list = list = list_of(attempts, attempts.length() - 1, Variable::list);
  const bool has_from = attempts.operation_at(attempts.length() - 1).takes(Variable::from);
  const std::uint16_t from = list_of(attempts, attempts.length() - 1, Variable::from);
  if (subject.lists > 1) other_list = has_from && from != list ? from : list == 0 ? 1 : 0;
}

std::vector<Fill> fills_for(Attempts& attempts, const Clues& clues, std::size_t most) {
  const SubjectSpec& subject = attempts.subject();
  // Rounded, so that the same fill serves while the trace shrinks.
  const std::size_t length = std::min<std::size_t>(std::bit_ceil(attempts.length()), subject.capacity + 1);
  const Steps fillers = fillers_for(subject, clues);
  std::vector<Fill> fills;
  if (subject.has_keys() && !fillers.empty()) {
    fills = map_fills(attempts, clues, fillers, length);
  } else {
    if (subject.model == ModelKind::sequence) fills = counting_fills(subject, fillers, length);
    for (const Step& filler : fillers) fills.push_back({Steps(length, filler)});
    if (!fills.empty() && subject.operations[fillers[0].operation].has_requires)
      fills.insert(fills.begin() + 1, dealt_to_every_list(fills[0], subject));
  }
  fills.resize(std::min(fills.size(), most));
  for (Fill& fill : fills) {
    fill.slots = attempts.slots_taken_by(fill.steps);
    fill.steps.resize(fill.slots.size());
  }
  return fills;
}

std::vector<std::size_t> telling_counts(const Fill& fill, const Clues& clues) {
  std::vector<std::size_t> counts;
  for (const Slot slot : clues.suspects) {
    const auto place = std::find(fill.slots.begin(), fill.slots.end(), slot);
    if (place != fill.slots.end()) add_once(counts, static_cast<std::size_t>(place - fill.slots.begin()) + 1);
  }
  // As far as the trace ever went, which is the whole pool if it filled it.
  std::size_t reach = fill.slots.size();
  while (reach > 0 && (fill.slots[reach - 1] == kNoSlot || !clues.makers[fill.slots[reach - 1]])) --reach;
  if (reach > 0) add_once(counts, reach);
  return counts;
}

}  // namespace listcheck::detail
