#include "search/moves.hpp"

namespace listcheck::detail {
namespace {

constexpr Word kMostKeysTried = 1 << 18;

std::vector<Word> settings_of(const Parameter& parameter, const Operation& operation,
                              const Choices& choices) {
  std::vector<Word> words;
  switch (parameter.kind) {
    case ParameterKind::node:
      words.assign(choices.nodes.begin(), choices.nodes.end());
      if (parameter.variable == operation.nodes.front().variable && operation.survives(Misuse::null))
        words.push_back(kNullNode);
      break;
    case ParameterKind::list:
      if (parameter.is_home) words.push_back(kOwnList);
      if (!parameter.is_home ||
          (parameter.variable == operation.nodes.front().home && operation.survives(Misuse::wrong_list)))
        words.insert(words.end(), choices.lists.begin(), choices.lists.end());
      break;
    case ParameterKind::key: return choices.keys;
    case ParameterKind::value:
      return parameter.is_compared && !operation.allocates() && !choices.sought_values.empty()
                 ? choices.sought_values
                 : choices.values;
    case ParameterKind::position: return choices.positions;
    case ParameterKind::size:
      for (const Word size : choices.sizes) add_once(words, std::min(size, parameter.most));
      break;
    case ParameterKind::number:
      for (const Word number : choices.numbers) add_once(words, std::min(number, parameter.most));
      break;
    case ParameterKind::new_node:
      words.assign(choices.slots.begin(), choices.slots.end());
      if (operation.survives(Misuse::live_node)) add_once(words, Word{0});
  }
  return words;
}

// As far as the step alone shows.
bool takes_one_thing_twice(const Step& step, const Operation& operation) {
  for (const Parameter& one : operation.parameters) {
    for (const Parameter& other : operation.parameters) {
      const bool must_differ = one.kind == ParameterKind::list
                                   ? one.partner == other.variable && step[one] != kOwnList
                                   : one.kind == ParameterKind::node && other.kind == one.kind &&
                                         &one < &other && other.partner != one.variable;
      if (must_differ && step[one] == step[other]) return true;
    }
  }
  return false;
}

Steps moves_of(std::uint16_t index, const SubjectSpec& subject, const Choices& choices) {
  const Operation& operation = subject.operations[index];
  Steps steps{plain_step(subject, index)};
  steps[0].noise = choices.noise;
  for (const ParameterKind kind :
       {ParameterKind::node, ParameterKind::list, ParameterKind::key, ParameterKind::value,
        ParameterKind::number, ParameterKind::position, ParameterKind::size, ParameterKind::new_node}) {
    for (const Parameter& parameter : operation.parameters) {
      if (parameter.kind != kind) continue;
      Steps product;
      for (const Word setting : settings_of(parameter, operation, choices)) {
        for (const Step& step : steps) product.emplace_back(step)[parameter] = setting;
      }
      steps = std::move(product);
    }
  }
  if (operation.has_partners)
    std::erase_if(steps, [&](const Step& step) { return takes_one_thing_twice(step, operation); });
  return steps;
}

}  // namespace

Steps moves_of(const SubjectSpec& subject, const Choices& choices) {
  Steps all;
  for (std::size_t index = 0; index < subject.operations.size(); ++index) {
    if (subject.operations[index].is_left_out) continue;
    const Steps some = moves_of(static_cast<std::uint16_t>(index), subject, choices);
    all.insert(all.end(), some.begin(), some.end());
  }
  return all;
}

std::vector<Word> numbers_of(const Step& step, const SubjectSpec& subject) {
  std::vector<Word> numbers;
  for (const Parameter& parameter : subject.operations[step.operation].parameters) {
    if (parameter.kind == ParameterKind::number) add_once(numbers, step[parameter]);
  }
  return numbers.empty() ? std::vector<Word>{0} : numbers;
}

Slot supplied_slot(const Step& step, const SubjectSpec& subject) {
  const std::span<const Parameter> supplied = subject.operations[step.operation].new_nodes();
  return supplied.empty() ? kNoSlot : static_cast<Slot>(step[supplied.front()]);
}

void add_key_beside_zero(std::vector<Word>& keys, Subject& subject, std::uint32_t shift, bool shares_bucket) {
  const Word highest = std::min(all_ones(subject.spec().key_bits) >> shift, kMostKeysTried);
  const std::uint32_t home = subject.bucket(0);
  for (Word high = 1; high <= highest; ++high) {
    const Word key = high << shift;
    const bool is_new = std::find(keys.begin(), keys.end(), key) == keys.end();
    if (is_new && (subject.bucket(key) == home) == shares_bucket) return keys.push_back(key);
  }
}

}  // namespace listcheck::detail
