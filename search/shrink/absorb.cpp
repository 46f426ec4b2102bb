// Where a fault needs an arena to be full, no block can go unless another takes its room. How much that is,
// with headers and padding, only the allocator knows, so this asks it.
#include "search/shrink/edits.hpp"
#include "search/shrink/passes.hpp"

namespace listcheck::detail {
namespace {

constexpr Word kMostOverhead = 256;
constexpr std::size_t kMostReceivers = 12;

// The requests that were granted, before the failing step.
std::vector<std::size_t> grants_in(const Attempts& attempts) {
  std::vector<std::size_t> grants;
  for (std::size_t index = 0; index + 1 < attempts.length(); ++index) {
    if (attempts.operation_at(index).allocates() && !attempts.best().records[index].refused)
      grants.push_back(index);
  }
  return grants;
}

// Bisects for the largest size at which no more is refused than at the receiver's own. Each trial is a
// candidate.
bool improves_by_growing(Attempts& attempts, std::span<const std::size_t> gone, std::size_t receiver) {
  const std::uint64_t before = attempts.improvements();
  const ArenaRules& rules = attempts.subject().arena;
  Steps steps = attempts.best().steps;
  std::vector<bool> deleted(steps.size());
  const auto refusals_at = [&](Word size) {
    steps[receiver][Variable::value] = std::min(size, rules.most_size - rules.least_size);
    return attempts.refusals_in(without(steps, deleted, attempts.subject()));
  };
  Word fits = steps[receiver].size(), sum = fits;
  for (const std::size_t index : gone) {
    deleted[index] = true;
    sum += steps[index].size() + rules.least_size;
  }
  const std::size_t allowed = refusals_at(fits);
  // The same bytes with each likely header: there may be no refusal to go by.
  for (const Word overhead : {0, 1, 2, 3, 4, 8, 16}) {
    if (attempts.improvements() == before) refusals_at(sum + overhead * gone.size());
  }
  Word too_large = sum + kMostOverhead * gone.size();
  while (fits + 1 < too_large && attempts.improvements() == before && !attempts.is_spent()) {
    const Word size = fits + (too_large - fits) / 2;
    (refusals_at(size) <= allowed ? fits : too_large) = size;
  }
  return attempts.improvements() != before;
}

}  // namespace

void fold_resizes(Attempts& attempts) {
  for (std::size_t index = 0; index + 1 < attempts.length() && !attempts.is_spent(); ++index) {
    const Operation& operation = attempts.operation_at(index);
    if (!operation.names_node() || !operation.takes(ParameterKind::size)) continue;
    Steps steps = attempts.best().steps;
    std::uint32_t maker = kNullNode;
    for_each_named_step(steps[index], attempts.subject(), [&](std::uint32_t named) { maker = named; });
    if (maker == kNullNode) continue;
    steps[maker][Variable::value] = steps[index].size();
    for (Step& step : steps)
      renumber(step, attempts.subject(), [&](std::uint32_t named) { return named == index ? maker : named; });
    attempts.improves(without_run(steps, index, 1, attempts.subject()));
  }
}

void absorb_blocks(Attempts& attempts) {
  if (attempts.subject().model != ModelKind::allocator) return;
  std::vector<std::size_t> grants = grants_in(attempts);
  for (std::size_t run = grants.size(); run > 0; run /= 2) {
    for (std::size_t first = 0; first + run <= grants.size() && !attempts.is_spent();) {
      // Its neighbours in the trace are the likeliest to be so in the arena.
      std::vector<std::size_t> receivers;
      if (first != 0) receivers.push_back(grants[first - 1]);
      if (first + run < grants.size()) receivers.push_back(grants[first + run]);
      for (std::size_t other = 0; run == 1 && grants.size() <= kMostReceivers && other < grants.size();
           ++other) {
        if (other + 1 < first || other > first + 1) receivers.push_back(grants[other]);
      }
      const std::span<const std::size_t> gone = std::span(grants).subspan(first, run);
      if (std::any_of(receivers.begin(), receivers.end(),
                      [&](std::size_t receiver) { return improves_by_growing(attempts, gone, receiver); })) {
        grants = grants_in(attempts);
      } else {
        first += run;
      }
    }
  }
}

}  // namespace listcheck::detail
