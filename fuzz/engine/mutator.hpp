#pragma once

#include "fuzz/engine/feedback.hpp"
#include "fuzz/engine/sketch.hpp"
#include "search/operation_groups.hpp"

namespace listcheck::detail {

// Edits traces as traces: whatever is inserted or deleted, the other steps go on naming the same nodes.
class Mutator {
 public:
  explicit Mutator(const SubjectSpec& subject);

  // One edit of those below. `mismatches` are those of the last trace that ran, which is usually this one.
  void mutate(Steps& steps, std::uint64_t seed, std::span<const Mismatch> mismatches);
  // Puts a stretch of `other` into `steps`, or in place of their end.
  void splice(Steps& steps, std::span<const Step> other, std::uint64_t seed);

  void insert(Steps& steps);
  void fill_to_capacity(Steps& steps);
  void drain(Steps& steps);
  // These need at least one step.
  void erase(Steps& steps);
  void repeat(Steps& steps);
  void retarget(Steps& steps);
  void change_number(Steps& steps);
  void satisfy(Steps& steps, Mismatch mismatch);

 private:
  const Operation& operation_of(const Step& step) const { return subject_.operations[step.operation]; }
  std::uint16_t any_of(const OperationGroups::Group& operations);
  std::size_t any_gap(const Steps& steps);
  std::size_t any_length(std::size_t most);
  Word any_number(const Parameter& parameter, Word known);
  const Parameter* any_numeric(const Step& step);
  NodeName any_name();
  Step fresh_step(std::uint16_t operation);
  void aim(Step& step);
  // Inserts what `next` gives at `gap`, until it gives false or the trace is at its longest.
  template <class Next>
  void insert_while(Steps& steps, std::size_t gap, Next next);
  bool replace_number(Step& step, Word from, Word to);

  const SubjectSpec& subject_;
  std::size_t longest_;
  OperationGroups groups_;
  Sketch sketch_;
  Random random_{0};
  std::span<const Mismatch> mismatches_;
};

}  // namespace listcheck::detail
