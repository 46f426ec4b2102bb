#include "fuzz/engine/mutator.hpp"

#include <utility>

#include "fuzz/input.hpp"
#include "search/shrink/edits.hpp"

namespace listcheck::detail {
namespace {

// Replaces `from` where it is the whole number, or some whole bytes of it.
bool replace_within(Word& number, std::uint32_t bits, Word from, Word to) {
  // The subject may have widened it with its sign.
  if (number == (from & all_ones(bits))) {
    number = to & all_ones(bits);
    return true;
  }
  const Word mask = all_ones((from | to) <= 0xFF ? 8 : (from | to) <= 0xFFFF ? 16 : 32);
  for (std::uint32_t shift = 0; shift < bits; shift += 8) {
    if ((number >> shift & mask) != from) continue;
    number = ((number & ~(mask << shift)) | (to & mask) << shift) & all_ones(bits);
    return true;
  }
  return false;
}

}  // namespace

Mutator::Mutator(const SubjectSpec& subject)
    : subject_(subject), longest_(longest_input_steps(subject)), groups_(subject), sketch_(subject) {}

void Mutator::mutate(Steps& steps, std::uint64_t seed, std::span<const Mismatch> mismatches) {
  random_ = Random(seed);
  mismatches_ = mismatches;
  if (steps.size() > longest_) steps.resize(longest_);
  const std::uint32_t roll = random_.below(64);
  if (roll == 0) return fill_to_capacity(steps);
  if (roll == 1) return drain(steps);
  if (roll < 20 || steps.empty()) return insert(steps);
  if (roll < 28) return erase(steps);
  if (roll < 32) return repeat(steps);
  if (roll < 39) return retarget(steps);
  if (roll < 48 || mismatches.empty()) return change_number(steps);
  satisfy(steps, mismatches[random_.below(mismatches.size())]);
}

std::uint16_t Mutator::any_of(const OperationGroups::Group& operations) {
  return operations[random_.below(operations.size())];
}

// The end is where a trace has come furthest.
std::size_t Mutator::any_gap(const Steps& steps) {
  return random_.one_in(2) ? steps.size() : random_.below(steps.size() + 1);
}

// From 1 to `most`, and mostly short.
std::size_t Mutator::any_length(std::size_t most) {
  return 1 + random_.below(random_.one_in(16) ? most : std::min<std::size_t>(most, 1U << random_.below(4)));
}

Word Mutator::any_number(const Parameter& parameter, Word known) {
  const auto bits = static_cast<std::uint32_t>(std::bit_width(parameter.most | 1));
  const Word bit = Word{1} << random_.below(bits);
  const Mismatch seen = mismatches_.empty() ? Mismatch{} : mismatches_[random_.below(mismatches_.size())];
  const Word noise = random_.next();
  const Word choices[] = {noise,
                          noise,
                          noise,
                          noise,
                          0,
                          ~Word{0},
                          bit,
                          bit - 1,
                          known,
                          known + 1,
                          known - 1,
                          known ^ bit,
                          known ^ (noise & 0xFF) << (random_.below(bits) & ~7U),
                          known + subject_.lists * (1 + (noise & 7)),
                          seen.left,
                          seen.right};
  const Word number = choices[random_.below(std::size(choices))] & all_ones(bits);
  return number <= parameter.most ? number : number % (parameter.most + 1);
}

// Null if the step has no value, key or number.
const Parameter* Mutator::any_numeric(const Step& step) {
  const Parameter* chosen = nullptr;
  std::uint32_t seen = 0;
  for (const Parameter& parameter : operation_of(step).parameters) {
    if (parameter.is_numeric() && random_.one_in(++seen)) chosen = &parameter;
  }
  return chosen;
}

NodeName Mutator::any_name() {
  const Slot node = sketch_.pick(random_);
  if (subject_.start == Start::adopt && (node == kNoSlot || random_.one_in(3))) {
    // Those that init takes are mostly at one end of the pool.
    const std::uint32_t inward = random_.below(std::min(subject_.capacity, 2U << random_.below(16)));
    return adopted_name(static_cast<Slot>(random_.one_in(2) ? inward : subject_.capacity - 1 - inward));
  }
  return node == kNoSlot ? kNullNode : sketch_.name_of(node);
}

// Chooses its nodes and lists, in view of the sketch.
void Mutator::aim(Step& step) {
  const Operation& operation = operation_of(step);
  for (const Parameter& parameter : operation.parameters) {
    if (parameter.kind == ParameterKind::node) step[parameter] = any_name();
    if (parameter.kind != ParameterKind::list) continue;
    const Slot node = random_.one_in(3) ? kNoSlot : sketch_.pick(random_);
    step[parameter] = parameter.is_home ? kOwnList
                      : node != kNoSlot ? sketch_.list_of(node)
                                        : random_.below(subject_.lists);
  }
  if (!operation.names_node() || operation.tolerates == Misuse::none || !random_.one_in(8)) return;
  const Parameter& node = operation.nodes.front();
  if (random_.one_in(2)) step[node] = sketch_.name_of(static_cast<Slot>(random_.below(subject_.capacity)));
  if (node.home != kNoVariable && random_.one_in(2)) step[node.home] = random_.below(subject_.lists);
}

Step Mutator::fresh_step(std::uint16_t index) {
  Step step = plain_step(subject_, index);
  aim(step);
  const Operation& operation = operation_of(step);
  const Pool& pool = sketch_.pool();
  const Slot node = sketch_.pick(random_);
  const Pool::Contents known = node == kNoSlot ? Pool::Contents{} : pool[node];
  const bool hits = !operation.allocates() && !random_.one_in(4);
  for (const Parameter& parameter : operation.parameters) {
    if (parameter.kind == ParameterKind::number) {
      step[parameter] = any_number(parameter, pool.live());
    } else if (parameter.kind == ParameterKind::position) {
      const std::uint32_t last = pool.live() - (operation.allocates() || pool.live() == 0 ? 0 : 1);
      step[parameter] = random_.one_in(3) ? last : random_.one_in(3) ? 0 : random_.below(last + 1);
    } else if (parameter.kind == ParameterKind::size) {
      const Word size = any_number(parameter, known.value - std::min(known.value, subject_.arena.least_size));
      step[parameter] = random_.one_in(4) ? size : size & all_ones(2 + random_.below(8));
    } else if (parameter.is_numeric()) {
      const Word held = parameter.kind == ParameterKind::key ? known.key : known.value;
      step[parameter] = hits ? held & parameter.most : any_number(parameter, held);
    } else if (parameter.kind == ParameterKind::new_node && !pool.full() && random_.one_in(2)) {
      step[parameter] = pool.free_node(random_.below(pool.capacity() - pool.live()));
    }
  }
  const bool inserts_again = operation.survives(Misuse::live_node) && node != kNoSlot && random_.one_in(8);
  if (inserts_again) {
    step[operation.nodes.back()] = node;
    set_if_taken(step, Variable::key, known.key, subject_);
  }
  if (node != kNoSlot && (inserts_again || (hits && operation.compares_values)))
    set_if_taken(step, Variable::list, sketch_.list_of(node), subject_);
  if (subject_.takes_noise && random_.one_in(2)) step.noise = random_.one_in(2) ? 1 : random_.below(0x10000);
  return step;
}

template <class Next>
void Mutator::insert_while(Steps& steps, std::size_t gap, Next next) {
  Steps tail(steps.begin() + static_cast<std::ptrdiff_t>(gap), steps.end());
  steps.resize(gap);
  sketch_.start(steps);
  for (Step step; steps.size() < longest_ && next(step);) {
    steps.push_back(step);
    sketch_.follow(step);
  }
  const auto added = static_cast<std::uint32_t>(steps.size() - gap);
  tail.resize(std::min(tail.size(), longest_ - std::min(longest_, steps.size())));
  for (Step& step : tail) {
    renumber(step, subject_, [&](std::uint32_t index) { return index >= gap ? index + added : index; });
    steps.push_back(step);
  }
}

void Mutator::insert(Steps& steps) {
  std::size_t left = any_length(64);
  insert_while(steps, any_gap(steps), [&](Step& step) {
    step =
        fresh_step(any_of(sketch_.pool().live() == 0 || random_.one_in(4) ? groups_.growing : groups_.all));
    return left-- != 0;
  });
}

// To one short of full, to full, or to one allocation too many.
void Mutator::fill_to_capacity(Steps& steps) {
  const std::uint32_t goal = subject_.capacity - 1 + random_.below(3);
  const bool is_mixed = random_.one_in(2);
  const std::uint16_t operation = any_of(groups_.growing);
  std::uint32_t refused = 0;
  insert_while(steps, any_gap(steps), [&](Step& step) {
    const Pool& pool = sketch_.pool();
    step = fresh_step(is_mixed || pool.live() == 0 ? any_of(groups_.growing) : operation);
    const bool goes_on = pool.live() + refused < goal;
    refused += pool.full() ? 1 : 0;
    return goes_on;
  });
}

void Mutator::drain(Steps& steps) {
  std::size_t tries = 2 * steps.size();
  insert_while(steps, any_gap(steps), [&](Step& step) {
    step = fresh_step(any_of(groups_.shrinking));
    return sketch_.pool().live() != 0 && tries-- != 0;
  });
}

void Mutator::erase(Steps& steps) {
  const std::size_t length = any_length(steps.size());
  steps = without_run(steps, random_.below(steps.size() - length + 1), length, subject_);
}

void Mutator::repeat(Steps& steps) {
  const std::size_t length = any_length(std::min<std::size_t>(steps.size(), 16));
  const std::size_t first = random_.below(steps.size() - length + 1);
  const std::size_t end = first + length * (1 + any_length(std::min<std::size_t>(longest_, 300)));
  insert_while(steps, first + length, [&](Step& step) {
    step = steps[steps.size() - length];
    renumber(step, subject_, [&](std::uint32_t index) {
      return static_cast<std::uint32_t>(index >= first ? index + length : index);
    });
    return steps.size() < end;
  });
}

void Mutator::splice(Steps& steps, std::span<const Step> other, std::uint64_t seed) {
  random_ = Random(seed);
  mismatches_ = {};
  if (other.empty()) return insert(steps);
  const std::size_t length = random_.one_in(4) ? other.size() : any_length(other.size());
  const std::size_t first =
      random_.one_in(2) ? other.size() - length : random_.below(other.size() - length + 1);
  const std::size_t gap = any_gap(steps);
  if (random_.one_in(3)) steps.resize(gap);
  insert_while(steps, gap, [&](Step& step) {
    const std::size_t taken = steps.size() - gap;
    if (taken == length) return false;
    step = other[first + taken];
    const auto moved = [&](std::uint32_t index) {
      return index >= first ? static_cast<std::uint32_t>(index - first + gap) : kNullNode;
    };
    if (!renumber(step, subject_, moved)) aim(step);
    return true;
  });
}

// Another node or list, or another operation on the same numbers.
void Mutator::retarget(Steps& steps) {
  const std::size_t index = random_.below(steps.size());
  sketch_.start(std::span(steps).first(index));
  Step& step = steps[index];
  if (!random_.one_in(3)) return aim(step);
  const Step old =
      std::exchange(step, fresh_step(any_of(operation_of(step).allocates() ? groups_.growing : groups_.all)));
  const Step kept = converted(old, step.operation, subject_);
  for (const Parameter& parameter : operation_of(step).parameters) {
    if (parameter.is_numeric()) step[parameter] = kept[parameter];
  }
}

void Mutator::change_number(Steps& steps) {
  Step& step = steps[random_.below(steps.size())];
  const Step& known = random_.one_in(2) ? step : steps[random_.below(steps.size())];
  const Parameter* parameter = any_numeric(step);
  if (subject_.takes_noise && (random_.one_in(4) || parameter == nullptr)) {
    step.noise = random_.one_in(2) ? random_.below(2) : random_.below(0x10000);
  } else if (parameter != nullptr) {
    step[*parameter] = any_number(*parameter, known[*parameter]);
  } else {
    retarget(steps);
  }
}

bool Mutator::replace_number(Step& step, Word from, Word to) {
  for (const Parameter& parameter : operation_of(step).parameters) {
    if (!parameter.is_numeric()) continue;
    // The subject compares a number itself, and not its offset.
    const auto least = static_cast<Word>(parameter.least);
    const auto bits = static_cast<std::uint32_t>(
        parameter.kind == ParameterKind::number ? 32 : std::bit_width(parameter.most + least));
    Word number = (step[parameter] + least) & all_ones(bits);
    if (!replace_within(number, bits, from, to) || ((number - least) & all_ones(bits)) > parameter.most)
      continue;
    step[parameter] = (number - least) & all_ones(bits);
    return true;
  }
  return false;
}

// Looks for the step that supplied one operand, back from where they met, and gives it the other.
void Mutator::satisfy(Steps& steps, Mismatch mismatch) {
  if (random_.one_in(2)) std::swap(mismatch.left, mismatch.right);
  const Word nudge = random_.one_in(8) ? random_.below(3) - Word{1} : 0;
  const std::size_t met = random_.one_in(4) ? random_.below(steps.size())
                                            : std::min<std::size_t>(mismatch.step, steps.size() - 1);
  for (std::size_t index = met + 1; index-- > 0;) {
    if (replace_number(steps[index], mismatch.left, mismatch.right + nudge) ||
        replace_number(steps[index], mismatch.right, mismatch.left + nudge))
      return;
  }
  // No step supplied either, so one may be missing.
  bool is_due = true;
  insert_while(steps, random_.one_in(2) ? met : any_gap(steps), [&](Step& step) {
    step = fresh_step(any_of(groups_.growing));
    if (const Parameter* parameter = any_numeric(step))
      replace_number(step, step[*parameter] + static_cast<Word>(parameter->least), mismatch.right);
    return std::exchange(is_due, false);
  });
}

}  // namespace listcheck::detail
