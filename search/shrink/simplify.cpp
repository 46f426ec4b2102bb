#include <map>
#include <set>

#include "models/operations.hpp"
#include "search/shrink/edits.hpp"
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
        edit(step, attempts.operation_at(index));
        if (step == best[index]) continue;
        if (candidate.empty()) candidate = best;
        candidate[index] = step;
      }
      if (!candidate.empty()) attempts.improves(candidate);
    }
  }
}

// The arguments of the parameters that are wanted, all together. No number rises above the highest of them.
void lower(Attempts& attempts, auto is_wanted) {
  const auto for_each_number = [&](Steps& steps, auto use) {
    for (Step& step : steps) {
      const Operation& operation = attempts.subject().operations[step.operation];
      for (const Parameter& parameter : operation.parameters) {
        const bool is_omitted = parameter.kind == ParameterKind::list
                                    ? step[parameter] == kOwnList
                                    : step[parameter] != 0 && step[parameter] == operation.omitted[parameter];
        if (is_wanted(parameter) && !is_omitted) use(step[parameter]);
      }
    }
  };
  const auto numbers = [&] {
    std::set<Word> found;
    Steps steps = attempts.best().steps;
    for_each_number(steps, [&](Word number) { found.insert(number); });
    return found;
  };
  const auto improves_with = [&](auto replace) {
    Steps candidate = attempts.best().steps;
    for_each_number(candidate, [&](Word& number) { number = replace(number); });
    return candidate != attempts.best().steps && attempts.improves(candidate);
  };

  // Ranks keep which are equal, and their order.
  std::map<Word, Word> ranks;
  for (const Word number : numbers()) ranks.emplace(number, ranks.size());
  improves_with([&](Word number) { return ranks.at(number); });

  // A bit goes from all at once, which keeps keys together in their bucket.
  for (Word bit = ranks.empty() ? 0 : std::bit_floor(ranks.rbegin()->first); bit != 0; bit >>= 1)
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
  const SubjectSpec& subject = attempts.subject();
  edit_in_runs(attempts, shortest, [](Step& step, const Operation&) { step.noise = 0; });
  edit_in_runs(attempts, shortest,
               [](Step& step, const Operation&) { step.noise = std::min(step.noise, 1U); });
  const auto omit = [&](auto is_wanted) {
    edit_in_runs(attempts, shortest, [&](Step& step, const Operation& operation) {
      for (const Parameter& parameter : operation.parameters) {
        if (is_wanted(parameter)) step[parameter] = operation.omitted[parameter];
      }
    });
  };
  for (const ParameterKind kind : {ParameterKind::value, ParameterKind::number, ParameterKind::position,
                                   ParameterKind::size, ParameterKind::new_node})
    omit([&](const Parameter& each) { return each.kind == kind; });
  omit([](const Parameter& each) { return each.is_home; });
  omit([](const Parameter& each) {
    return each.kind == ParameterKind::list && !each.is_home && each.partner == kNoVariable;
  });
  const std::optional<std::uint16_t> plain = plain_allocation(subject);
  if (!plain) return;
  edit_in_runs(attempts, shortest, [&](Step& step, const Operation& operation) {
    if (operation.allocates()) step = converted(step, *plain, subject);
  });
}

void lower_numbers(Attempts& attempts) {
  for (const ParameterKind kind : {ParameterKind::list, ParameterKind::key, ParameterKind::value,
                                   ParameterKind::position, ParameterKind::size, ParameterKind::new_node})
    lower(attempts, [&](const Parameter& each) { return each.kind == kind; });
  // Each has a range of its own.
  for (const Operation& operation : attempts.subject().operations) {
    for (const Parameter& parameter : operation.parameters) {
      if (parameter.kind == ParameterKind::number)
        lower(attempts, [&](const Parameter& each) { return &each == &parameter; });
    }
  }
}

void delete_and_nudge_number(Attempts& attempts) {
  const SubjectSpec& subject = attempts.subject();
  const Steps steps = attempts.best().steps;
  for (std::size_t holder = steps.size(); holder-- > 0;) {
    for (const Parameter& parameter : subject.operations[steps[holder].operation].parameters) {
      if (!parameter.has_range()) continue;
      for (const Word nudged : {steps[holder][parameter] - 1, steps[holder][parameter] + 1}) {
        if (nudged > parameter.most) continue;
        Steps edited = steps;
        edited[holder][parameter] = nudged;
        for (std::size_t index = 0; index < holder; ++index) {
          if (attempts.is_spent() || attempts.improves(without_run(edited, index, 1, subject))) return;
        }
      }
    }
  }
}

void name_newer_nodes(Attempts& attempts) {
  const SubjectSpec& subject = attempts.subject();
  for (std::uint32_t older = 0; older < attempts.length(); ++older) {
    const Steps steps = attempts.best().steps;
    const auto first_use = std::find_if(steps.begin(), steps.end(), [&](const Step& step) {
      bool names_it = false;
      for_each_named_step(step, subject, [&](std::uint32_t maker) { names_it |= maker == older; });
      return names_it;
    });
    if (first_use == steps.end()) continue;
    for (auto newer = static_cast<std::uint32_t>(first_use - steps.begin()); newer-- > older + 1;) {
      if (!attempts.operation_at(newer).allocates()) continue;
      Steps candidate = steps;
      for (Step& step : candidate)
        renumber(step, subject, [&](std::uint32_t maker) { return maker == older ? newer : maker; });
      if (attempts.improves(candidate)) break;
    }
  }
}

}  // namespace listcheck::detail
