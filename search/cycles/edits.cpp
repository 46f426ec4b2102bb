#include "search/cycles/edits.hpp"

#include <algorithm>

#include "search/contain/runner.hpp"

namespace listcheck::detail {
namespace {

constexpr std::uint32_t kMostTriesForABucket = 1024;

// A size is kept where a value is, but must stay among those that may be asked for.
void set_value_or_size(Step& step, Word word, const SubjectSpec& subject) {
  const bool is_size = subject.operations[step.operation].takes(ParameterKind::size);
  const Word most = is_size ? subject.arena.most_size - subject.arena.least_size : ~Word{0};
  set_if_taken(step, Variable::value, std::min(word, most), subject);
}

}  // namespace

Step loosened(Step step, const Checker& checker) {
  const Model& model = checker.model();
  for (const Parameter& parameter : checker.operation(step.operation).live_nodes()) {
    Word& name = step[parameter];
    if (name == kNullNode) continue;
    Slot slot = is_adopted(name) ? static_cast<Slot>(name) : 0;
    while (slot + 1U < model.pool().capacity() && model.name_of(slot) != name) ++slot;
    name = node_in_slot(slot);
  }
  return step;
}

Editor::Editor(const Checker& checker, Random& random)
    : checker_(checker),
      subject_(checker.subject().spec()),
      random_(random),
      picker_(checker, random),
      groups_(subject_) {
  picker_.begin({});
  for (std::uint32_t& style : good_styles_) style = static_cast<std::uint32_t>(random_.next());
}

std::uint32_t Editor::begin(const Step& probe) {
  if (random_.one_in(16)) picker_.begin({.values = static_cast<Plan::Values>(random_.below(4))});
  last_edit_ = probe_ = probe;
  const std::span<const Parameter> nodes = checker_.operation(probe.operation).live_nodes();
  const auto there = std::find_if(nodes.begin(), nodes.end(), [&](const Parameter& each) {
    return each.home == Variable::list && probe[each] != kNullNode;
  });
  probe_list_ = static_cast<std::uint16_t>(probe.list() != kOwnList ? probe.list()
                                           : there == nodes.end()
                                               ? 0
                                               : checker_.model().list_of(static_cast<Slot>(probe[*there])));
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

std::uint16_t Editor::one_of(const OperationGroups::Group& operations) {
  return operations[random_.below(operations.size())];
}

Step Editor::draw(std::uint16_t operation) {
  Step step;
  picker_.fill(step, operation, random_.next());
  return loosened(step, checker_);
}

Step Editor::next_edit() {
  const bool grows = script_ == Script::grow || (script_ == Script::swap && drawn_++ % 2 == 1);
  Step step = draw(one_of(script_ == Script::mixed ? groups_.all
                          : grows                  ? groups_.growing
                                                   : groups_.shrinking));
  const Operation& operation = subject_.operations[step.operation];
  const bool adds = operation.allocates() || operation.growth == Growth::rearranges;
  if (adds && (style_ & 7) != 0) {
    const bool feeds_from = subject_.operations[probe_.operation].takes(Variable::from) &&
                            probe_.from() != kOwnList && (style_ & 8) != 0;
    set_if_taken(step, Variable::list, feeds_from ? probe_.from() : probe_list_, subject_);
    if (operation.takes(Variable::key)) step[Variable::key] = key_beside(probe_.key());
    if ((style_ & 16) != 0) set_value_or_size(step, value_beside(probe_.value()), subject_);
  }
  return last_edit_ = step;
}

Step Editor::next_probe() {
  const Operation& operation = subject_.operations[probe_.operation];
  const Step fresh = draw(probe_.operation);
  Step step = probe_;
  switch (random_.below(8)) {
    case 0: return fresh;
    case 1:
      for (const Parameter& parameter : operation.parameters) {
        if (parameter.kind != ParameterKind::list && parameter.kind != ParameterKind::key)
          step[parameter] = fresh[parameter];
      }
      step.noise = fresh.noise;
      break;
    case 2:
      if (operation.takes(Variable::key)) step[Variable::key] = key_beside(step.key());
      set_value_or_size(step, value_beside(step.value()), subject_);
      break;
    case 3:
    case 4:
      set_if_taken(step, Variable::key, last_edit_.key(), subject_);
      if (const Sequence& members = checker_.model().list(probe_list_); !members.empty()) {
        const Slot end = random_.one_in(2) ? members.back() : members.front();
        if (operation.names_node())
          step[operation.nodes[random_.below(operation.live_node_count)]] = node_in_slot(end);
        set_value_or_size(step, checker_.model().pool()[end].value & all_ones(subject_.value_bits), subject_);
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
