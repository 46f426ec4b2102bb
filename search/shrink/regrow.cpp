// Deleting steps changes which slots the later ones get, so it cannot shorten a trace whose fault lies in one
// slot, or needs some count. These passes build a new trace instead: the shortest way to that slot or count,
// then a short ending.
#include <set>
#include <unordered_set>

#include "search/shrink/moves.hpp"
#include "search/shrink/passes.hpp"

namespace listcheck::detail {
namespace {

constexpr std::size_t kLongestEnding = 3;
constexpr std::size_t kLongestKeptEnding = 6;
constexpr std::size_t kMostFillers = 8;

// Allocations, and the slot that each takes.
struct Fill {
  Steps steps;
  std::vector<Slot> slots;
};

// The list that a step worked on, as far as the trace alone tells.
std::uint16_t list_of(const Attempts& attempts, std::size_t index) {
  const Steps& steps = attempts.best().steps;
  while (steps[index].list == kOwnList && steps[index].node != kNullNode) index = steps[index].node;
  return steps[index].list == kOwnList ? 0 : steps[index].list;
}

// The slots that the last few steps touched, the failing one's first.
std::vector<Slot> slots_involved(const Attempts& attempts) {
  const Replayed& best = attempts.best();
  std::vector<Slot> slots;
  for (std::size_t back = 1; back <= std::min(kLongestEnding, attempts.length()); ++back) {
    const std::size_t index = attempts.length() - back;
    add_once(slots, best.records[index].node);
    if (best.steps[index].node != kNullNode) add_once(slots, best.records[best.steps[index].node].node);
    if (back == 1) add_once(slots, best.suspect);
  }
  std::erase(slots, kNoSlot);
  return slots;
}

// The step that made the failing step's node, or else the last allocation.
Step last_allocation(const Attempts& attempts) {
  const Replayed& best = attempts.best();
  for (const bool must_match : {true, false}) {
    for (std::size_t index = attempts.length(); index-- > 0;) {
      const bool matches = best.records[index].node == best.records.back().node;
      if (allocates(attempts.action_at(index)) && (matches || !must_match)) return best.steps[index];
    }
  }
  return {};
}

// A map is filled with the trace's own keys, or with keys that count up.
void give_keys(const Attempts& attempts, Steps& steps, bool own_keys) {
  std::unordered_set<Word> given;
  std::size_t filled = 0;
  for (std::size_t index = 0; own_keys && index < attempts.length() && filled < steps.size(); ++index) {
    const Word key = attempts.best().steps[index].key;
    if (allocates(attempts.action_at(index)) && given.insert(key).second) steps[filled++].key = key;
  }
  for (Word key = 0; filled < steps.size(); ++key) {
    if (!given.contains(key)) steps[filled++].key = key & all_ones(attempts.subject().key_bits);
  }
}

std::vector<Fill> fills_for(Attempts& attempts) {
  const Description& subject = attempts.subject();
  const Step model = last_allocation(attempts);
  const std::uint16_t list = list_of(attempts, attempts.length() - 1);
  Steps fillers;
  for (const Word value : {Word{0}, model.value}) {
    for (std::size_t index = 0; index < subject.operations.size(); ++index) {
      const Action action = subject.operations[index].action;
      if (!allocates(action) || names_node(action) || fillers.size() == kMostFillers) continue;
      add_once(fillers, Step{.operation = static_cast<std::uint16_t>(index),
                             .list = list,
                             .noise = value == 0 ? 0 : model.noise,
                             .value = value});
    }
  }

  std::vector<Fill> fills;
  const std::size_t length = std::min<std::size_t>(attempts.length(), subject.capacity + 1);
  for (const Step& filler : fillers) {
    for (int variant = 0; variant < (subject.model == ModelKind::map ? 2 : 1) && !attempts.is_spent();
         ++variant) {
      Fill& fill = fills.emplace_back(Fill{Steps(length, filler), {}});
      if (subject.model == ModelKind::map) give_keys(attempts, fill.steps, variant == 1);
      const Replayed& replayed = attempts.observe(fill.steps);
      for (const StepRecord& record : replayed.records) fill.slots.push_back(record.node);
      fill.steps.resize(fill.slots.size());
      if (!replayed.broken.empty()) attempts.improves(fill.steps);
    }
  }
  return fills;
}

// The lengths of a fill that are worth an ending: around a slot that is involved, and around the end.
std::set<std::size_t> telling_lengths(const Fill& fill, std::span<const Slot> involved,
                                      const Attempts& attempts) {
  std::set<std::size_t> lengths;
  const auto add_around = [&](std::size_t length) {
    for (std::size_t near = length - std::min<std::size_t>(length, 2);
         near <= std::min(length + 2, fill.steps.size()); ++near)
      lengths.insert(near);
  };
  for (std::size_t index = 0; index < fill.slots.size(); ++index) {
    if (std::find(involved.begin(), involved.end(), fill.slots[index]) != involved.end())
      add_around(index + 1);
  }
  add_around(std::min<std::size_t>(fill.steps.size(), attempts.subject().capacity));
  return lengths;
}

Steps first_of(const Steps& steps, std::size_t length) {
  return {steps.begin(), steps.begin() + static_cast<std::ptrdiff_t>(length)};
}

Choices choices_after(const Attempts& attempts, const Steps& beginning, std::span<const Slot> involved) {
  const Description& subject = attempts.subject();
  const Step& failing = attempts.best().steps.back();
  const Step model = last_allocation(attempts);
  const std::uint16_t list = list_of(attempts, attempts.length() - 1);
  Choices choices{.lists = {list},
                  .values = {failing.value},
                  .keys = {failing.key},
                  .slots = {model.slot},
                  .noise = failing.noise};
  if (subject.model == ModelKind::lists && subject.lists > 1) {
    const bool has_other = failing.from != kOwnList && failing.from != list;
    add_once(choices.lists, static_cast<std::uint16_t>(has_other ? failing.from : list == 0 ? 1 : 0));
  }
  add_once(choices.values, model.value);
  add_once(choices.keys, model.key);
  for (const Slot slot : involved.first(std::min<std::size_t>(involved.size(), 2)))
    choices.nodes.push_back(node_in_slot(slot));
  for (const std::uint32_t place : {0, 1}) {
    choices.nodes.push_back(node_from_head(list, place));
    choices.nodes.push_back(node_from_tail(list, place));
  }
  // In a map, a key is the only way to name a node.
  for (std::size_t back = 1; back <= std::min<std::size_t>(beginning.size(), 2); ++back)
    add_once(choices.keys, beginning[beginning.size() - back].key);
  if (!beginning.empty()) add_once(choices.keys, beginning.front().key);
  return choices;
}

// Every ending of exactly `depth` more steps. Says whether one was better.
bool try_endings(Attempts& attempts, Steps& trace, const Steps& moves, std::size_t depth) {
  for (const Step& move : moves) {
    if (attempts.is_spent()) break;
    trace.push_back(move);
    const Attempts::Result result = attempts.attempt(trace);
    if (result == Attempts::Result::better) return true;
    if (depth > 1 && result == Attempts::Result::held && try_endings(attempts, trace, moves, depth - 1))
      return true;
    trace.pop_back();
  }
  return false;
}

}  // namespace

void refill(Attempts& attempts) {
  if (attempts.length() < 2) return;
  const std::vector<Slot> involved = slots_involved(attempts);
  Steps ending;
  for (std::size_t back = std::min(kLongestKeptEnding, attempts.length()); back > 0; --back) {
    ending.push_back(bound_to_slot(attempts, attempts.length() - back));
  }
  for (const Fill& fill : fills_for(attempts)) {
    for (const std::size_t length : telling_lengths(fill, involved, attempts)) {
      for (std::size_t kept = 1; kept <= ending.size() && length + kept < attempts.length(); ++kept) {
        Steps candidate = first_of(fill.steps, length);
        candidate.insert(candidate.end(), ending.end() - static_cast<std::ptrdiff_t>(kept), ending.end());
        attempts.improves(candidate);
      }
    }
  }
}

void regrow_ending(Attempts& attempts) {
  if (attempts.length() < 2) return;
  const std::vector<Slot> involved = slots_involved(attempts);
  std::vector<Steps> beginnings;
  for (const Fill& fill : fills_for(attempts)) {
    for (const std::size_t length : telling_lengths(fill, involved, attempts))
      beginnings.push_back(first_of(fill.steps, length));
  }
  for (std::size_t cut = 2; cut <= std::min(kLongestEnding + 1, attempts.length()); ++cut) {
    beginnings.push_back(first_of(attempts.best().steps, attempts.length() - cut));
  }
  std::stable_sort(beginnings.begin(), beginnings.end(),
                   [](const Steps& left, const Steps& right) { return left.size() < right.size(); });

  for (std::size_t depth = 1; depth <= kLongestEnding; ++depth) {
    for (Steps& beginning : beginnings) {
      if (beginning.size() + depth >= attempts.length()) break;
      const Steps moves = moves_of(attempts.subject(), choices_after(attempts, beginning, involved));
      if (try_endings(attempts, beginning, moves, depth)) return;
    }
  }
}

}  // namespace listcheck::detail
