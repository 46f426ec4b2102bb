#include <map>
#include <set>

#include "search/moves.hpp"
#include "search/shrink/passes.hpp"

namespace listcheck::detail {
namespace {

constexpr std::size_t kMostNumbersLowered = 16;

// Applies `edit` to all steps, then to halves, and so on.
void edit_in_runs(Attempts& attempts, std::size_t shortest, auto edit) {
  for (std::size_t run = attempts.length(); run >= shortest && run > 0; run = run == 1 ? 0 : (run + 1) / 2) {
    for (std::size_t begin = 0; begin < attempts.length() && !attempts.is_spent(); begin += run) {
      const Steps& best = attempts.best().steps;
      const std::size_t end = std::min(begin + run, best.size());
      Steps candidate;
      for (std::size_t index = begin; index < end; ++index) {
        Step step = best[index];
        edit(step, attempts.action_at(index));
        if (step == best[index]) continue;
        if (candidate.empty()) candidate = best;
        candidate[index] = step;
      }
      if (!candidate.empty()) attempts.improves(candidate);
    }
  }
}

// `visit(step, action, use)` calls `use` on each variable of one kind.
void lower(Attempts& attempts, auto visit) {
  const auto numbers = [&] {
    std::set<Word> found;
    for (std::size_t index = 0; index < attempts.length(); ++index) {
      Step step = attempts.best().steps[index];
      visit(step, attempts.action_at(index), [&](auto& number) { found.insert(number); });
    }
    return found;
  };
  const auto improves_with = [&](auto replace) {
    Steps candidate = attempts.best().steps;
    for (std::size_t index = 0; index < candidate.size(); ++index) {
      visit(candidate[index], attempts.action_at(index), [&](auto& number) {
        number = static_cast<std::remove_reference_t<decltype(number)>>(replace(number));
      });
    }
    return candidate != attempts.best().steps && attempts.improves(candidate);
  };

  // Ranks keep which are equal, and their order.
  std::map<Word, Word> ranks;
  for (const Word number : numbers()) ranks.emplace(number, ranks.size());
  improves_with([&](Word number) { return ranks.at(number); });

  // A bit goes from all at once, which keeps keys together in their bucket.
  for (Word bit = Word{1} << 63; bit != 0; bit >>= 1)
    improves_with([&](Word number) { return number & ~bit; });

  const std::set<Word> distinct = numbers();
  if (distinct.size() > kMostNumbersLowered) return;
  for (Word current : distinct) {
    const auto lowers_to = [&](Word lower_number) {
      if (lower_number >= current) return false;
      const auto swapped = [&](Word number) {
        return number == current ? lower_number : number == lower_number ? current : number;
      };
      if (!improves_with([&](Word number) { return number == current ? lower_number : number; }) &&
          !improves_with(swapped))
        return false;
      current = lower_number;
      return true;
    };
    if (lowers_to(0) || lowers_to(1) || lowers_to(2)) continue;
    for (Word bit = std::bit_floor(current); bit != 0; bit >>= 1)
      lowers_to(current & ~bit) || lowers_to(current - std::min(current, bit));
  }
}

}  // namespace

void flatten_arguments(Attempts& attempts, std::size_t shortest) {
  const Description& subject = attempts.subject();
  edit_in_runs(attempts, shortest, [](Step& step, Action) { step.noise = 0; });
  edit_in_runs(attempts, shortest, [](Step& step, Action) { step.noise = std::min(step.noise, 1U); });
  edit_in_runs(attempts, shortest, [](Step& step, Action) { step.value = 0; });
  edit_in_runs(attempts, shortest, [](Step& step, Action) { step.slot = kNoSlot; });
  edit_in_runs(attempts, shortest, [](Step& step, Action action) {
    if (!names_node(action) || !takes(action, Variable::list)) return;
    (takes(action, Variable::from) ? step.from : step.list) = kOwnList;
  });
  edit_in_runs(attempts, shortest, [](Step& step, Action action) {
    const bool takes_two_lists = takes(action, Variable::from) && !names_node(action);
    if (step.list != kOwnList && !takes_two_lists) step.list = 0;
  });
  const std::optional<std::uint16_t> plain = plain_allocation(subject);
  if (!plain) return;
  edit_in_runs(attempts, shortest, [&](Step& step, Action action) {
    if (!allocates(action)) return;
    step.operation = *plain;
    step.node = kNullNode;
    if (step.list == kOwnList) step.list = 0;
  });
}

void lower_numbers(Attempts& attempts) {
  lower(attempts, [](Step& step, Action action, auto use) {
    if (takes(action, Variable::list) && step.list != kOwnList) use(step.list);
    if (takes(action, Variable::from) && step.from != kOwnList) use(step.from);
  });
  lower(attempts, [](Step& step, Action action, auto use) {
    if (takes(action, Variable::key)) use(step.key);
  });
  lower(attempts, [](Step& step, Action action, auto use) {
    if (takes(action, Variable::value)) use(step.value);
  });
  lower(attempts, [](Step& step, Action, auto use) {
    if (step.slot != kNoSlot) use(step.slot);
  });
}

void name_newer_nodes(Attempts& attempts) {
  for (std::uint32_t older = 0; older < attempts.length(); ++older) {
    const Steps steps = attempts.best().steps;
    const auto names_older = [&](const Step& step) { return step.node == older; };
    const auto first_use = std::find_if(steps.begin(), steps.end(), names_older);
    if (first_use == steps.end()) continue;
    for (auto newer = static_cast<std::uint32_t>(first_use - steps.begin()); newer-- > older + 1;) {
      if (!allocates(attempts.action_at(newer))) continue;
      Steps candidate = steps;
      for (Step& step : candidate) step.node = names_older(step) ? newer : step.node;
      if (attempts.improves(candidate)) break;
    }
  }
}

}  // namespace listcheck::detail
