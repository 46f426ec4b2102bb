#include "search/moves.hpp"

#include <listcheck/detail/actions.hpp>

namespace listcheck::detail {
namespace {

constexpr Word kMostKeysTried = 1 << 18;

template <class T>
void multiply(Steps& steps, T Step::*variable, const std::vector<T>& settings) {
  Steps product;
  for (const T setting : settings) {
    for (Step step : steps) {
      step.*variable = setting;
      product.push_back(step);
    }
  }
  steps = std::move(product);
}

Steps moves_of(std::uint16_t index, const Description& subject, const Choices& choices) {
  const Operation& operation = subject.operations[index];
  const Action action = operation.action;
  Steps steps{{.operation = index, .noise = choices.noise}};
  if (names_node(action)) {
    multiply(steps, &Step::node, choices.nodes);
    if (operation.survives(Misuse::null)) steps.push_back({.operation = index, .noise = choices.noise});
    std::vector<std::uint16_t> claims{kOwnList};
    if (operation.survives(Misuse::wrong_list))
      claims.insert(claims.end(), choices.lists.begin(), choices.lists.end());
    if (takes(action, Variable::list))
      multiply(steps, takes(action, Variable::from) ? &Step::from : &Step::list, claims);
  } else if (takes(action, Variable::from)) {
    multiply(steps, &Step::from, choices.lists);
  }
  if (takes(action, Variable::list) && (!names_node(action) || takes(action, Variable::from)))
    multiply(steps, &Step::list, choices.lists);
  if (takes(action, Variable::key)) multiply(steps, &Step::key, choices.keys);
  if (takes(action, Variable::value)) multiply(steps, &Step::value, choices.values);
  if (allocates(action) && subject.free == FreeKind::caller) multiply(steps, &Step::slot, choices.slots);
  return steps;
}

}  // namespace

Steps moves_of(const Description& subject, const Choices& choices) {
  Steps all;
  for (std::size_t index = 0; index < subject.operations.size(); ++index) {
    if (subject.operations[index].is_left_out) continue;
    const Steps some = moves_of(static_cast<std::uint16_t>(index), subject, choices);
    all.insert(all.end(), some.begin(), some.end());
  }
  return all;
}

std::optional<std::uint16_t> plain_allocation(const Description& subject) {
  for (std::size_t index = 0; index < subject.operations.size(); ++index) {
    const Action action = subject.operations[index].action;
    if (allocates(action) && !names_node(action) && !subject.operations[index].is_left_out) return index;
  }
  return std::nullopt;
}

void add_key_beside_zero(std::vector<Word>& keys, Subject& subject, std::uint32_t shift, bool shares_bucket) {
  const Word highest = std::min(all_ones(subject.description().key_bits) >> shift, kMostKeysTried);
  const std::uint32_t home = subject.bucket(0);
  for (Word high = 1; high <= highest; ++high) {
    const Word key = high << shift;
    const bool is_new = std::find(keys.begin(), keys.end(), key) == keys.end();
    if (is_new && (subject.bucket(key) == home) == shares_bucket) return keys.push_back(key);
  }
}

}  // namespace listcheck::detail
