#pragma once

#include <algorithm>
#include <listcheck/detail/subject_spec.hpp>
#include <vector>

namespace listcheck::detail {

inline constexpr std::size_t kLongestTrace = 1'000'000;

// A trace knows a node by a name, which is the index of the step that gave it. Deleting another step then
// leaves its meaning alone. The bits above the index make the other kinds of name.
using NodeName = std::uint32_t;
inline constexpr NodeName kNullNode = 0xFFFFFFFF;
inline constexpr NodeName kStepBits = 0xFFFFF;
inline constexpr NodeName kAdoptedName = 0x40000000;
// Of the nodes that one step makes, each has this much more in its name than the one before.
inline constexpr NodeName kNextSibling = kStepBits + 1;
inline constexpr std::uint32_t kMostNodesPerStep = kAdoptedName / kNextSibling;
static_assert(kLongestTrace <= kStepBits);

// The node that init left in this slot.
constexpr NodeName adopted_name(Slot slot) { return kAdoptedName | slot; }
constexpr bool is_adopted(Word name) { return name >> 16 == kAdoptedName >> 16; }
constexpr bool is_of_step(Word name) { return name < kAdoptedName; }

// For a list: whichever the step's node is in.
inline constexpr std::uint16_t kOwnList = 0xFFFF;

// Besides a node's home, this may be the list that it moves to.
inline bool may_be_own_list(const Parameter& parameter, const Operation& operation) {
  return parameter.is_home ||
         (parameter.variable == Variable::list && parameter.partner == kNoVariable && operation.names_node());
}

// One operation of a trace. A node is a NodeName. A new one is a slot, or kNoSlot for the lowest free one.
struct Step : Arguments {
  std::uint32_t operation = 0;  // into SubjectSpec::operations
  std::uint32_t noise = 0;

  bool operator==(const Step&) const = default;
};

using Steps = std::vector<Step>;

// A word at a time: a wider load of words that were just stored apart would wait for them to retire.
[[gnu::always_inline]] inline void copy_arguments(const Signature& signature, const Arguments& from,
                                                  Arguments& to) {
  to = {};
  for (const Parameter& parameter : signature.parameters) to[parameter] = from[parameter];
}

// With every argument left out: null for a node, and the plainest for the rest.
inline Step plain_step(const SubjectSpec& subject, std::size_t operation) {
  return {subject.operations[operation].omitted, static_cast<std::uint32_t>(operation)};
}

// The same with the arguments that both operations take, as far as those mean the same.
inline Step converted(const Step& step, std::size_t operation, const SubjectSpec& subject) {
  Step other = plain_step(subject, operation);
  other.noise = step.noise;
  for (const Parameter& to : subject.operations[operation].parameters) {
    for (const Parameter& from : subject.operations[step.operation].parameters) {
      const bool fits = to.kind == ParameterKind::node || step[from] <= to.most;
      if (from.name == to.name && from.kind == to.kind && fits && !to.is_home) other[to] = step[from];
    }
  }
  return other;
}

// Sets an argument, if the step's operation takes it, as near as its range allows.
inline void set_if_taken(Step& step, Variable variable, Word word, const SubjectSpec& subject) {
  for (const Parameter& parameter : subject.operations[step.operation].parameters) {
    if (parameter.variable == variable && !parameter.is_home)
      step[variable] = parameter.has_range() ? std::min(word, parameter.most) : word;
  }
}

// Calls visit(index) for each earlier step that this one names.
void for_each_named_step(const Step& step, const SubjectSpec& subject, auto visit) {
  for (const Parameter& parameter : subject.operations[step.operation].live_nodes()) {
    if (is_of_step(step[parameter])) visit(static_cast<std::uint32_t>(step[parameter] & kStepBits));
  }
}

// For when steps have moved: `moved(index)` is where that one is now, or kNullNode if it is gone. Says
// whether all that this step names are still there.
bool renumber(Step& step, const SubjectSpec& subject, auto moved) {
  bool is_whole = true;
  for (const Parameter& parameter : subject.operations[step.operation].live_nodes()) {
    Word& name = step[parameter];
    if (!is_of_step(name)) continue;
    const std::uint32_t index = moved(static_cast<std::uint32_t>(name & kStepBits));
    name = index == kNullNode ? kNullNode : (name & ~Word{kStepBits}) | index;
    is_whole &= index != kNullNode;
  }
  return is_whole;
}

}  // namespace listcheck::detail
