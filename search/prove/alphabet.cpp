#include "search/prove/alphabet.hpp"

#include <fmt/core.h>

#include "search/contain/runner.hpp"
#include "search/moves.hpp"
#include "support/text.hpp"

namespace listcheck::detail {
namespace {

constexpr std::size_t kDefaultKeys = 5;
constexpr Word kUnused[] = {0};

// 0, two that share its bucket, one that does not, and the largest. One of the two differs from 0 only in its
// high bytes, which a short compare misses.
std::vector<Word> default_keys(Subject& subject) {
  const std::uint32_t bits = subject.description().key_bits;
  std::vector<Word> keys{0};
  add_key_beside_zero(keys, subject, 0, true);
  add_key_beside_zero(keys, subject, (bits - 1) / 8 * 8, true);
  add_key_beside_zero(keys, subject, 0, false);
  add_once(keys, all_ones(bits));
  for (Word key = 1; keys.size() < kDefaultKeys && key <= all_ones(bits); ++key) add_once(keys, key);
  std::sort(keys.begin(), keys.end());
  return keys;
}

bool is_taken(const Description& subject, Variable variable) {
  return std::any_of(subject.operations.begin(), subject.operations.end(),
                     [&](const Operation& operation) { return takes(operation.action, variable); });
}

std::string listed(const std::string& noun, const std::vector<Word>& numbers) {
  std::vector<std::string> words;
  for (const Word number : numbers)
    words.push_back(number < 10 ? std::to_string(number) : fmt::format("${:X}", number));
  if (words.size() == 1) return fmt::format("every {} is {}", noun, words.front());
  return fmt::format("{}s are {} and {}", noun, join({words.data(), words.size() - 1}, ", "), words.back());
}

}  // namespace

Alphabet with_defaults(Alphabet alphabet, Subject& subject) {
  const Description& description = subject.description();
  if (alphabet.values.empty()) alphabet.values = {0, all_ones(description.value_bits)};
  if (!is_taken(description, Variable::value)) alphabet.values.clear();
  if (!is_taken(description, Variable::key)) {
    alphabet.keys.clear();
  } else if (alphabet.keys.empty()) {
    alphabet.keys = default_keys(subject);
  }
  return alphabet;
}

std::vector<std::string> describe(const Alphabet& alphabet, const Description& subject) {
  std::vector<std::string> sentences;
  if (!alphabet.values.empty()) {
    sentences.push_back(listed("value", alphabet.values) +
                        (subject.value_from_subject ? ", besides those that nodes hold" : ""));
  }
  if (!alphabet.keys.empty()) sentences.push_back(listed("key", alphabet.keys));
  return sentences;
}

NextSteps::NextSteps(const Description& subject, Alphabet alphabet)
    : subject_(subject), alphabet_(std::move(alphabet)) {}

bool NextSteps::for_each(const Standing& standing, const Visit& visit) {
  standing_ = &standing;
  visit_ = &visit;
  gather_sought_values();
  for (std::size_t index = 0; index < subject_.operations.size(); ++index) {
    const Operation& operation = subject_.operations[index];
    if (operation.is_left_out) continue;
    const Step step{.operation = static_cast<std::uint16_t>(index)};
    const bool goes_on = names_node(operation.action)              ? vary_node(step, operation)
                         : takes(operation.action, Variable::from) ? vary_claim(step, operation, kOwnList)
                                                                   : vary_lists(step, operation.action);
    if (!goes_on) return false;
  }
  return true;
}

void NextSteps::gather_sought_values() {
  const Pool& pool = standing_->model.pool();
  sought_ = alphabet_.values;
  for (std::uint32_t index = 0; subject_.value_from_subject && index < pool.live(); ++index)
    add_once(sought_, pool[pool.live_node(index)].value);
}

bool NextSteps::vary_node(Step step, const Operation& operation) {
  const Model& model = standing_->model;
  for (std::uint32_t index = 0; index < subject_.capacity; ++index) {
    const auto slot = static_cast<Slot>(index);
    const bool is_live = model.pool().is_live(slot);
    if (!is_live && (standing_->makers[slot] == kNullNode || !operation.survives(Misuse::free_node)))
      continue;
    step.node = node_in_slot(slot);
    if (!vary_claim(step, operation, is_live ? static_cast<std::uint16_t>(model.list_of(slot)) : kOwnList))
      return false;
  }
  step.node = kNullNode;
  return !operation.survives(Misuse::null) || vary_claim(step, operation, kOwnList);
}

// The list that the step takes a node from. Without one of its own, as for a free node, any will do.
bool NextSteps::vary_claim(Step step, const Operation& operation, std::uint16_t own_list) {
  const Action action = operation.action;
  if (!takes(action, Variable::list)) return vary_numbers(step, action);
  const bool has_two = takes(action, Variable::from);
  const auto claim = [&](std::uint16_t list) {
    (has_two ? step.from : step.list) = list;
    return has_two ? vary_lists(step, action) : vary_numbers(step, action);
  };
  if (own_list != kOwnList && !claim(kOwnList)) return false;
  if (own_list != kOwnList && !operation.survives(Misuse::wrong_list)) return true;
  for (std::uint32_t list = 0; list < subject_.lists; ++list) {
    if (list != own_list && !claim(static_cast<std::uint16_t>(list))) return false;
  }
  return true;
}

bool NextSteps::vary_lists(Step step, Action action) {
  const std::uint32_t count = takes(action, Variable::list) ? subject_.lists : 1;
  for (step.list = 0; step.list < count; ++step.list) {
    if (!vary_numbers(step, action)) return false;
  }
  return true;
}

bool NextSteps::vary_numbers(Step step, Action action) {
  using Numbers = std::span<const Word>;
  const Numbers values = allocates(action) ? alphabet_.values : sought_;
  for (const Word key : takes(action, Variable::key) ? Numbers(alphabet_.keys) : kUnused) {
    for (const Word value : takes(action, Variable::value) ? values : kUnused) {
      step.key = key;
      step.value = value;
      if (!vary_slot(step, action)) return false;
    }
  }
  return true;
}

bool NextSteps::vary_slot(Step step, Action action) {
  if (!vary_noise(step)) return false;
  if (subject_.free != FreeKind::caller || !allocates(action)) return true;
  const Pool& pool = standing_->model.pool();
  for (std::uint32_t slot = pool.lowest_free() + 1U; slot < subject_.capacity; ++slot) {
    step.slot = static_cast<Slot>(slot);
    if (!pool.is_live(step.slot) && !vary_noise(step)) return false;
  }
  return true;
}

bool NextSteps::vary_noise(Step step) const {
  if (!(*visit_)(step)) return false;
  step.noise = 1;
  return !subject_.takes_noise || (*visit_)(step);
}

}  // namespace listcheck::detail
