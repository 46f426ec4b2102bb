// Where a fault needs some total, no step can go unless the others make up for its number.
#include "search/shrink/edits.hpp"
#include "search/shrink/passes.hpp"

namespace listcheck::detail {
namespace {

constexpr std::size_t kMostTermsForEveryPair = 24;

using Total = unsigned __int128;

// One variable of some operations, whose arguments may add up.
struct Number {
  Variable variable;
  Word most;
  std::function<bool(std::uint32_t operation)> is_taken_by;
};

// The steps that have the number, and took effect.
std::vector<std::size_t> terms_of(const Attempts& attempts, const Number& number) {
  std::vector<std::size_t> terms;
  for (std::size_t index = 0; index < attempts.length(); ++index) {
    if (number.is_taken_by(attempts.best().steps[index].operation) && !attempts.best().records[index].refused)
      terms.push_back(index);
  }
  return terms;
}

// Deletes `count` terms from `first` on, and shares the total among the rest: evenly, which suits a limit on
// each, or heaped on the last. What does not fit is dropped, since the fault may only need enough.
bool improves_by_sharing(Attempts& attempts, const Number& number, std::span<const std::size_t> terms,
                         std::size_t first, std::size_t count) {
  for (const bool is_even : {true, false}) {
    Steps steps = attempts.best().steps;
    std::vector<bool> deleted(steps.size());
    Total total = 0;
    for (const std::size_t index : terms) total += steps[index][number.variable];
    for (const std::size_t index : terms.subspan(first, count)) deleted[index] = true;
    std::size_t left = terms.size() - count;
    for (auto index = terms.rbegin(); index != terms.rend(); ++index) {
      if (deleted[*index]) continue;
      const Total share = is_even ? (total + left - 1) / left : total;
      total -= steps[*index][number.variable] = static_cast<Word>(std::min<Total>(share, number.most));
      --left;
    }
    if (attempts.improves(without(steps, std::move(deleted), attempts.subject()))) return true;
  }
  return false;
}

// Deletes one term and adds it to one other, which leaves the rest alone and suits a total that wraps.
bool improves_by_adding(Attempts& attempts, const Number& number, std::span<const std::size_t> terms) {
  for (const std::size_t gone : terms) {
    for (const std::size_t receiver : terms) {
      if (receiver == gone || attempts.best().steps[gone][number.variable] == 0) continue;
      Steps steps = attempts.best().steps;
      const Total sum = Total{steps[receiver][number.variable]} + steps[gone][number.variable];
      steps[receiver][number.variable] = static_cast<Word>(sum % (Total{number.most} + 1));
      if (attempts.improves(without_run(steps, gone, 1, attempts.subject()))) return true;
    }
  }
  return false;
}

void merge(Attempts& attempts, const Number& number) {
  std::vector<std::size_t> terms = terms_of(attempts, number);
  const auto is_zero = [&](std::size_t index) { return attempts.best().steps[index][number.variable] == 0; };
  if (std::all_of(terms.begin(), terms.end(), is_zero)) return;
  for (std::size_t count = terms.size(); count > 0 && !attempts.is_spent();) {
    // The first and the last are the likeliest to matter for something else.
    const bool is_hit =
        count < terms.size() &&
        (improves_by_sharing(attempts, number, terms, 0, count) ||
         (count + 1 < terms.size() && improves_by_sharing(attempts, number, terms, 1, count)));
    if (is_hit) {
      terms = terms_of(attempts, number);
    } else {
      count /= 2;
    }
  }
  while (terms.size() <= kMostTermsForEveryPair && improves_by_adding(attempts, number, terms))
    terms = terms_of(attempts, number);
}

}  // namespace

void merge_numbers(Attempts& attempts) {
  const std::vector<Operation>& operations = attempts.subject().operations;
  for (const Growth growth :
       {Growth::allocates, Growth::frees_many, Growth::rearranges, Growth::looks, Growth::unknown}) {
    merge(attempts, {Variable::value, all_ones(attempts.subject().value_bits), [&](std::uint32_t index) {
                       return operations[index].growth == growth &&
                              operations[index].takes(ParameterKind::value);
                     }});
  }
  for (std::uint32_t own = 0; own < operations.size(); ++own) {
    for (const Parameter& parameter : operations[own].parameters) {
      if (parameter.kind == ParameterKind::number)
        merge(attempts,
              {parameter.variable, parameter.most, [own](std::uint32_t index) { return index == own; }});
    }
  }
}

}  // namespace listcheck::detail
