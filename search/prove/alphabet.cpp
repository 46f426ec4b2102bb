#include "search/prove/alphabet.hpp"

#include <fmt/core.h>

#include <numeric>

#include "models/arena.hpp"
#include "models/trace_text.hpp"
#include "search/contain/runner.hpp"
#include "search/moves.hpp"
#include "support/text.hpp"

namespace listcheck::detail {
namespace {

constexpr std::size_t kDefaultKeys = 5;
constexpr Word kMostNumbersInFull = 32;

// 0, two that share its bucket, one that does not, and the largest. One of the two differs from 0 only in its
// high bytes, which a short compare misses.
std::vector<Word> default_keys(Subject& subject) {
  const std::uint32_t bits = subject.spec().key_bits;
  std::vector<Word> keys{0};
  add_key_beside_zero(keys, subject, 0, true);
  add_key_beside_zero(keys, subject, (bits - 1) / 8 * 8, true);
  add_key_beside_zero(keys, subject, 0, false);
  add_once(keys, all_ones(bits));
  for (Word key = 1; keys.size() < kDefaultKeys && key <= all_ones(bits); ++key) add_once(keys, key);
  std::sort(keys.begin(), keys.end());
  return keys;
}

// Few blocks at once, since what freed ones leave behind is state too: about a quarter of the arena, a half,
// all of it, and the most that may be asked for.
std::vector<Word> default_sizes(Subject& subject) {
  const ArenaRules& rules = subject.spec().arena;
  const Word largest = largest_promised(subject.handles().arena, rules);
  std::vector<Word> sizes;
  for (const Word size : {largest / 4, largest / 2, largest, rules.most_size})
    add_once(sizes, size_offset(size, rules) + rules.least_size);
  return sizes;
}

bool is_taken(const SubjectSpec& subject, ParameterKind kind) {
  return std::any_of(subject.operations.begin(), subject.operations.end(),
                     [&](const Operation& operation) { return operation.takes(kind); });
}

// All of a narrow range, and the ends and the middle of a wide one.
std::vector<Word> numbers_for(const Parameter& parameter) {
  const Word most = parameter.most;
  if (most >= kMostNumbersInFull) return {0, 1, 2, 3, most / 2, most / 2 + 1, most - 1, most};
  std::vector<Word> numbers(most + 1);
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}

bool holds_other_values(const SubjectSpec& subject) {
  return subject.value_from_subject || subject.start == Start::adopt;
}

std::string listed(const std::string& noun, const std::vector<Word>& numbers, int base = 16) {
  std::vector<std::string> words;
  for (const Word number : numbers)
    words.push_back(number < 10 || base == 10 ? std::to_string(number) : fmt::format("${:X}", number));
  if (words.size() == 1) return fmt::format("every {} is {}", noun, words.front());
  return fmt::format("{}s are {} and {}", noun, join({words.data(), words.size() - 1}, ", "), words.back());
}

}  // namespace

Alphabet with_defaults(Alphabet alphabet, Subject& subject) {
  const SubjectSpec& spec = subject.spec();
  if (alphabet.values.empty()) alphabet.values = {0, all_ones(spec.value_bits)};
  if (!is_taken(spec, ParameterKind::value)) alphabet.values.clear();
  if (!is_taken(spec, ParameterKind::size)) {
    alphabet.sizes.clear();
  } else if (alphabet.sizes.empty()) {
    alphabet.sizes = default_sizes(subject);
  }
  if (!is_taken(spec, ParameterKind::key)) {
    alphabet.keys.clear();
  } else if (alphabet.keys.empty()) {
    alphabet.keys = default_keys(subject);
  }
  return alphabet;
}

std::vector<std::string> describe(const Alphabet& alphabet, const SubjectSpec& subject) {
  std::vector<std::string> sentences;
  if (!alphabet.values.empty()) {
    sentences.push_back(listed("value", alphabet.values) +
                        (holds_other_values(subject) ? ", besides those that nodes hold" : ""));
  }
  if (!alphabet.keys.empty()) sentences.push_back(listed("key", alphabet.keys));
  if (!alphabet.sizes.empty()) sentences.push_back(listed("size", alphabet.sizes, 10));
  for (const Operation& operation : subject.operations) {
    for (const Parameter& parameter : operation.parameters) {
      if (parameter.kind != ParameterKind::number || parameter.most < kMostNumbersInFull) continue;
      std::vector<std::string> words;
      for (const Word number : numbers_for(parameter)) words.push_back(spell(parameter, number));
      sentences.push_back(
          fmt::format("{} of {} is one of {}", parameter.name, operation.name, join(words, ", ")));
    }
  }
  return sentences;
}

NextSteps::NextSteps(const SubjectSpec& subject, Alphabet alphabet)
    : subject_(subject), alphabet_(std::move(alphabet)) {
  for (const Operation& operation : subject.operations) {
    std::vector<Parameter>& parameters =
        parameters_.emplace_back(operation.parameters.begin(), operation.parameters.end());
    std::stable_partition(parameters.begin(), parameters.end(),
                          [](const Parameter& each) { return each.kind == ParameterKind::node; });
  }
}

void NextSteps::gather_sought_values() {
  const Pool& pool = model_->pool();
  sought_ = alphabet_.values;
  for (std::uint32_t index = 0; holds_other_values(subject_) && index < pool.live(); ++index)
    add_once(sought_, pool[pool.live_node(index)].value &
                          (subject_.value_from_subject ? ~Word{0} : all_ones(subject_.value_bits)));
}

// Each of these says whether to go on. `step` has the arguments before this one.
bool NextSteps::for_each_node(const Parameter& parameter, const Operation& operation, auto take) const {
  const Pool& pool = model_->pool();
  const bool is_first = parameter.variable == operation.nodes.front().variable;
  const bool may_be_free = is_first && operation.survives(Misuse::free_node);
  for (std::uint32_t slot = 0; slot < subject_.capacity; ++slot) {
    const bool is_named = pool.is_live(slot) || (may_be_free && model_->name_of(slot) != kNullNode);
    if (is_named && !take(node_in_slot(slot))) return false;
  }
  return !is_first || !operation.survives(Misuse::null) || take(kNullNode);
}

bool NextSteps::for_each_list(const Parameter& parameter, const Step& step, auto take) const {
  const Operation& operation = subject_.operations[step.operation];
  const Pool& pool = model_->pool();
  if (parameter.is_home && parameter.variable != operation.nodes.front().home) return take(kOwnList);
  // For a node without a list of its own, as a free one is, any will do.
  const Word node = parameter.is_home ? step[operation.nodes.front()] : kNullNode;
  const bool has_own = node != kNullNode && pool.is_live(static_cast<Slot>(node));
  if (has_own && !take(kOwnList)) return false;
  if (has_own && !operation.survives(Misuse::wrong_list)) return true;
  for (std::uint32_t list = 0; list < subject_.lists; ++list) {
    if (!(has_own && list == model_->list_of(static_cast<Slot>(node))) && !take(list)) return false;
  }
  return true;
}

bool NextSteps::for_each_setting(const Parameter& parameter, const Step& step, auto take) const {
  const Operation& operation = subject_.operations[step.operation];
  const Pool& pool = model_->pool();
  const auto take_all = [&](const std::vector<Word>& words) {
    return std::all_of(words.begin(), words.end(), take);
  };
  switch (parameter.kind) {
    case ParameterKind::node: return for_each_node(parameter, operation, take);
    case ParameterKind::list: return for_each_list(parameter, step, take);
    case ParameterKind::new_node:
      for (std::uint32_t slot = 0; slot < subject_.capacity; ++slot) {
        const bool is_plainest = slot == pool.lowest_free() && operation.new_nodes().size() == 1;
        if ((!pool.is_live(slot) || operation.survives(Misuse::live_node)) &&
            !take(is_plainest ? kNoSlot : slot))
          return false;
      }
      return true;
    case ParameterKind::value:
      return take_all(parameter.is_compared && !operation.allocates() ? sought_ : alphabet_.values);
    case ParameterKind::key: return take_all(alphabet_.keys);
    case ParameterKind::position:
      for (Word position = 0; position < position_count(operation, *model_, subject_); ++position) {
        if (!take(position)) return false;
      }
      return true;
    case ParameterKind::size:
      return std::all_of(alphabet_.sizes.begin(), alphabet_.sizes.end(),
                         [&](Word size) { return take(size_offset(size, subject_.arena)); });
    case ParameterKind::number: break;
  }
  return take_all(numbers_for(parameter));
}

bool NextSteps::vary(Step& step, std::size_t place) {
  const std::vector<Parameter>& parameters = parameters_[step.operation];
  if (place == parameters.size()) return vary_noise(step);
  return for_each_setting(parameters[place], step, [&](Word setting) {
    step[parameters[place]] = setting;
    return vary(step, place + 1);
  });
}

bool NextSteps::for_each(const Model& model, const Visit& visit) {
  model_ = &model;
  visit_ = &visit;
  gather_sought_values();
  for (std::size_t index = 0; index < subject_.operations.size(); ++index) {
    Step step = plain_step(subject_, index);
    if (!subject_.operations[index].is_left_out && !vary(step, 0)) return false;
  }
  return true;
}

bool NextSteps::vary_noise(Step step) const {
  if (!(*visit_)(step)) return false;
  step.noise = 1;
  return !subject_.takes_noise || (*visit_)(step);
}

}  // namespace listcheck::detail
