#include <unordered_set>

#include "search/shrink/edits.hpp"
#include "search/shrink/passes.hpp"

namespace listcheck::detail {
namespace {

constexpr std::size_t kLongestForEveryPair = 48;
constexpr std::size_t kLongestFillTried = 1024;
constexpr std::size_t kFarthestReuse = 48;
constexpr std::uint64_t kLeastPatience = 6;
constexpr std::uint64_t kPatienceInReplays = 96;

bool improves_without(Attempts& attempts, std::vector<bool> deleted, Binding binding) {
  Steps steps = attempts.best().steps;
  for (std::size_t index = 0; binding == Binding::by_slot && index < steps.size(); ++index)
    steps[index] = bound_to_slot(attempts, index);
  return attempts.improves(without(steps, std::move(deleted), attempts.subject()));
}

// A group is some steps that go together. Deletes runs of groups, from the back, halving the runs.
// Their lengths are powers of two, which keeps a later node at the same place in its page.
// After `patience` misses in a row, it tries ever fewer of the runs of that length.
void delete_groups(Attempts& attempts, Binding binding, std::size_t shortest, auto find_groups,
                   std::size_t patience = kLongestTrace) {
  auto groups = find_groups();
  for (std::size_t run = groups.size(); run >= shortest && run > 0; run = std::bit_floor(run - 1)) {
    for (std::size_t end = groups.size(), misses = 0; end > 0 && !attempts.is_spent();) {
      const std::size_t begin = end - std::min(end, run);
      std::vector<bool> deleted(attempts.length());
      for (std::size_t group = begin; group < end; ++group)
        deleted[groups[group].first] = deleted[groups[group].second] = true;
      const bool is_hit = improves_without(attempts, std::move(deleted), binding);
      if (is_hit) groups = find_groups();
      misses = is_hit ? 0 : misses + 1;
      const std::size_t excess = misses - std::min(misses, patience);
      end = std::min(begin - std::min(begin, run * excess * excess), groups.size());
    }
  }
}

using Groups = std::vector<std::pair<std::size_t, std::size_t>>;

// The failing step is never among them.
Groups single_steps(const Attempts& attempts, auto is_wanted) {
  Groups groups;
  for (std::size_t index = 0; index + 1 < attempts.length(); ++index) {
    if (is_wanted(index)) groups.emplace_back(index, index);
  }
  return groups;
}

}  // namespace

Step bound_to_slot(const Attempts& attempts, std::size_t index) {
  const Replayed& best = attempts.best();
  Step step = best.steps[index];
  const Operation& operation = attempts.operation_at(index);
  for (const Parameter& parameter : operation.live_nodes()) {
    if (const Slot slot = attempts.slot_of(step[parameter]); slot != kNoSlot)
      step[parameter] = node_in_slot(slot);
  }
  for (const Parameter& parameter : operation.plain) {
    const Word count = best.records[index].live + (operation.allocates() ? 1 : 0);
    if (parameter.kind == ParameterKind::position && step[parameter] != 0 && step[parameter] < count)
      step[parameter] = position_from_end(static_cast<std::uint32_t>(count - 1 - step[parameter]));
  }
  if (operation.new_nodes().size() == 1 && step[operation.nodes.back()] == kNoSlot)
    step[operation.nodes.back()] = best.records[index].node;
  return step;
}

void cut_ending(Attempts& attempts) {
  for (std::size_t run = attempts.length() / 2; run > 0; run /= 2) {
    while (run < attempts.length()) {
      const Steps& steps = attempts.best().steps;
      if (!attempts.improves(Steps(steps.begin(), steps.end() - static_cast<std::ptrdiff_t>(run)))) break;
    }
  }
}

void delete_runs(Attempts& attempts, Binding binding, std::size_t shortest) {
  // What is left of a long trace is mostly a fill, where one step is as needed as the next.
  const std::size_t patience =
      std::max(kLeastPatience, kPatienceInReplays / attempts.cost_of(attempts.length()));
  const auto every_step = [&] { return single_steps(attempts, [](std::size_t) { return true; }); };
  delete_groups(attempts, binding, shortest, every_step, patience);
}

void delete_pairs(Attempts& attempts, Binding binding) {
  delete_groups(attempts, binding, 1, [&] {
    Groups pairs;
    std::vector<std::size_t> makers(attempts.subject().capacity, kLongestTrace);
    for (std::size_t index = 0; index + 1 < attempts.length(); ++index) {
      const StepRecord& record = attempts.best().records[index];
      if (record.refused || record.node == kNoSlot) continue;
      if (attempts.operation_at(index).allocates()) makers[record.node] = index;
      if (attempts.operation_at(index).growth == Growth::frees_one)
        pairs.emplace_back(std::min(makers[record.node], index), index);
    }
    return pairs;
  });
}

void delete_reuses(Attempts& attempts) {
  const SubjectSpec& subject = attempts.subject();
  const auto does = [&](std::size_t index, Growth growth) {
    return attempts.operation_at(index).growth == growth && !attempts.best().records[index].refused;
  };
  for (std::size_t freeing = attempts.length(); freeing-- > 0 && !attempts.is_spent();) {
    if (freeing >= attempts.length() || !does(freeing, Growth::frees_one)) continue;
    for (std::size_t taking = freeing + 1; taking + 1 < std::min(attempts.length(), freeing + kFarthestReuse);
         ++taking) {
      if (!does(taking, Growth::allocates)) continue;
      Steps steps = attempts.best().steps;
      const Operation& freer = attempts.operation_at(freeing);
      const Word old_key = steps[freeing].key(), new_key = steps[taking].key();
      const Word old_name = freer.names_node() ? steps[freeing][freer.nodes.front()] : kNullNode;
      for (std::size_t index = taking + 1; index < steps.size(); ++index) {
        if (steps[index].key() == new_key) set_if_taken(steps[index], Variable::key, old_key, subject);
        for (const Parameter& parameter : attempts.operation_at(index).live_nodes()) {
          if (steps[index][parameter] == taking) steps[index][parameter] = old_name;
        }
      }
      std::vector<bool> deleted(steps.size());
      deleted[freeing] = deleted[taking] = true;
      if (attempts.improves(without(steps, std::move(deleted), subject))) break;
    }
  }
}

void delete_by_kind(Attempts& attempts) {
  const auto is_idle = [&](std::size_t index) {
    return attempts.best().records[index].refused || attempts.operation_at(index).growth == Growth::looks;
  };
  const auto is_no_allocation = [&](std::size_t index) { return !attempts.operation_at(index).allocates(); };
  delete_groups(attempts, Binding::by_name, 1 + attempts.length() / 64,
                [&] { return single_steps(attempts, is_idle); });
  for (std::size_t operation = 0; operation < attempts.subject().operations.size(); ++operation) {
    const auto is_its = [&](std::size_t index) {
      return attempts.best().steps[index].operation == operation;
    };
    const auto its_steps = [&] { return single_steps(attempts, is_its); };
    delete_groups(attempts, Binding::by_name, 1 + its_steps().size() / 4, its_steps);
  }
  delete_groups(attempts, Binding::by_name, 1, [&] { return single_steps(attempts, is_no_allocation); });
}

void shorten_fill(Attempts& attempts) {
  const Steps steps = attempts.best().steps;
  std::vector<std::size_t> fillers;  // the allocations that no later step names, last first
  std::vector<bool> is_named(steps.size());
  std::unordered_set<Word> keys;
  for (std::size_t index = steps.size(); index-- > 0;) {
    const bool has_named_key =
        attempts.operation_at(index).takes(Variable::key) && !keys.insert(steps[index].key()).second;
    for_each_named_step(steps[index], attempts.subject(),
                        [&](std::uint32_t maker) { is_named[maker] = true; });
    if (index + 1 < steps.size() && attempts.operation_at(index).allocates() && !is_named[index] &&
        !has_named_key)
      fillers.push_back(index);
  }
  for (std::size_t kept = 0; kept < std::min(fillers.size(), kLongestFillTried); ++kept) {
    // The oldest may matter too, as the end of a list or the mates in a bucket.
    for (const std::size_t oldest : {std::size_t{0}, std::min<std::size_t>(kept, 2)}) {
      std::vector<bool> deleted(steps.size());
      for (std::size_t place = kept - oldest; place < fillers.size() - oldest; ++place)
        deleted[fillers[place]] = true;
      if (attempts.is_spent() || attempts.improves(without(steps, std::move(deleted), attempts.subject())))
        return;
    }
  }
}

void delete_and_retarget(Attempts& attempts) {
  if (attempts.length() > kLongestForEveryPair) return;
  for (std::size_t first = 0; first + 1 < attempts.length() && !attempts.is_spent(); ++first) {
    for (std::size_t other = 0; first + 1 < attempts.length() && other + 1 < attempts.length(); ++other) {
      if (other == first) continue;
      std::vector<bool> deleted(attempts.length());
      deleted[first] = true;
      if (attempts.operation_at(other).allocates()) {
        // Whatever named the deleted step's node, or else the failing step, takes the other one's.
        Steps redirected = attempts.best().steps;
        Steps last_only = redirected;
        const auto receiver = static_cast<std::uint32_t>(other);
        for (std::size_t index = other + 1; index < redirected.size(); ++index)
          renumber(redirected[index], attempts.subject(),
                   [&](std::uint32_t maker) { return maker == first ? receiver : maker; });
        const Operation& failing = attempts.operation_at(attempts.length() - 1);
        if (failing.names_node()) last_only.back()[failing.nodes.front()] = receiver;
        if (attempts.improves(without(redirected, deleted, attempts.subject())) ||
            attempts.improves(without(last_only, deleted, attempts.subject()))) {
          continue;
        }
      }
      deleted[other] = true;
      improves_without(attempts, std::move(deleted), Binding::by_name);
    }
  }
}

}  // namespace listcheck::detail
