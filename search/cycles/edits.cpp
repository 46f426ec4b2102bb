#include "search/cycles/edits.hpp"

#include "search/contain/runner.hpp"

namespace listcheck::detail {
namespace {

constexpr std::uint32_t kMostTriesForABucket = 1024;

}  // namespace

Step loosened(Step step, const Checker& checker) {
  if (step.node == kNullNode) return step;
  const std::uint32_t capacity = checker.model().pool().capacity();
  Slot slot = step.node < capacity ? static_cast<Slot>(step.node) : 0;
  for (std::uint32_t tries = 0; tries < capacity && checker.maker_of(slot) != step.node; ++tries)
    slot = slot + 1U < capacity ? slot + 1 : 0;
  step.node = node_in_slot(slot);
  return step;
}

Editor::Editor(const Checker& checker, Random& random)
    : checker_(checker),
      subject_(checker.subject().description()),
      random_(random),
      picker_(checker, random) {
  for (std::size_t place = 0; place < subject_.operations.size(); ++place) {
    const Operation& operation = subject_.operations[place];
    if (operation.is_left_out) continue;
    const auto index = static_cast<std::uint16_t>(place);
    all_.push_back(index);
    if (allocates(operation.action)) growing_.push_back(index);
    if (facts(operation.action).effect == Effect::frees_one) shrinking_.push_back(index);
  }
  picker_.begin({});
  for (std::uint32_t& style : good_styles_) style = static_cast<std::uint32_t>(random_.next());
}

std::uint32_t Editor::begin(const Step& probe) {
  if (random_.one_in(16)) picker_.begin({.values = static_cast<Plan::Values>(random_.below(4))});
  last_edit_ = probe_ = probe;
  probe_list_ = probe.list != kOwnList ? probe.list
                : probe.node == kNullNode
                    ? 0
                    : static_cast<std::uint16_t>(checker_.model().list_of(static_cast<Slot>(probe.node)));
  script_ = static_cast<Script>(random_.below(4));
  style_ = random_.one_in(2) ? good_styles_[random_.below(good_styles_.size())]
                             : static_cast<std::uint32_t>(random_.next());
  drawn_ = 0;
  if (script_ == Script::mixed) return random_.below(5);
  // Now and then a long run, which crosses a plateau or a large pool at once.
  const std::uint32_t times =
      random_.one_in(16) ? 1 + random_.below(1U << random_.below(std::bit_width(subject_.capacity) + 1)) : 1;
  return script_ == Script::swap ? 2 * std::min(times, 4U) : times;
}

std::uint16_t Editor::one_of(const Operations& operations) {
  const Operations& choices = operations.empty() ? all_ : operations;
  return choices[random_.below(choices.size())];
}

Step Editor::draw(std::uint16_t operation) {
  Step step{.operation = operation};
  const Operation& facts = subject_.operations[operation];
  if (checker_.model().pool().live() != 0 || !names_node(facts.action))
    picker_.fill(step, facts, random_.next());
  return loosened(step, checker_);
}

Step Editor::next_edit() {
  const bool grows = script_ == Script::grow || (script_ == Script::swap && drawn_++ % 2 == 1);
  Step step = draw(one_of(script_ == Script::mixed ? all_ : grows ? growing_ : shrinking_));
  const Action action = subject_.operations[step.operation].action;
  const bool adds = allocates(action) || facts(action).effect == Effect::rearranges;
  if (adds && (style_ & 7) != 0) {
    const bool feeds_from = takes(subject_.operations[probe_.operation].action, Variable::from) &&
                            probe_.from != kOwnList && (style_ & 8) != 0;
    if (takes(action, Variable::list) && !takes(action, Variable::at))
      step.list = feeds_from ? probe_.from : probe_list_;
    if (takes(action, Variable::key)) step.key = key_beside(probe_.key);
    if (takes(action, Variable::value) && (style_ & 16) != 0) step.value = value_beside(probe_.value);
  }
  return last_edit_ = step;
}

Step Editor::next_probe() {
  const Action action = subject_.operations[probe_.operation].action;
  const Step fresh = draw(probe_.operation);
  Step step = probe_;
  switch (random_.below(8)) {
    case 0: return fresh;
    case 1:
      step.node = fresh.node;
      step.slot = fresh.slot;
      step.noise = fresh.noise;
      step.value = fresh.value;
      break;
    case 2:
      if (takes(action, Variable::key)) step.key = key_beside(step.key);
      if (takes(action, Variable::value)) step.value = value_beside(step.value);
      break;
    case 3:
    case 4:
      if (takes(action, Variable::key)) step.key = last_edit_.key;
      if (const Sequence& members = checker_.model().list(probe_list_); !members.empty()) {
        const Slot end = random_.one_in(2) ? members.back() : members.front();
        if (names_node(action)) step.node = node_in_slot(end);
        if (takes(action, Variable::value))
          step.value = checker_.model().pool()[end].value & all_ones(subject_.value_bits);
      }
      break;
    default: break;
  }
  return step;
}

// An absent one of the same bucket, often with all but one byte the same, so that comparing the two takes
// longest.
Word Editor::key_beside(Word key) {
  const std::uint32_t bytes = (subject_.key_bits + 7) / 8;
  const std::uint32_t byte = (style_ >> 8) % (bytes + 1);
  const Word free_bits = (byte == bytes ? ~Word{0} : Word{0xFF} << 8 * byte) & all_ones(subject_.key_bits);
  Subject& subject = checker_.subject();
  const std::uint32_t bucket = subject.bucket(key);
  Word other = key;
  for (std::uint32_t tries = std::min(4 * subject_.lists + 4, kMostTriesForABucket); tries > 0; --tries) {
    other = key ^ (random_.next() & free_bits);
    if (subject.bucket(other) == bucket && checker_.model().find_key(bucket, other) == kNoSlot) break;
  }
  return other;
}

Word Editor::value_beside(Word value) {
  const Word choices[] = {value, value, value - 1, value + 1, 0, ~Word{0}, value ^ random_.next() << 8,
                          ~value};
  return choices[style_ >> 5 & 7] & all_ones(subject_.value_bits);
}

}  // namespace listcheck::detail
