#include "fuzz/engine/sketch.hpp"

namespace listcheck::detail {
namespace {

constexpr std::uint32_t kNodesPerBucket = 16;

SubjectSpec with_lists(SubjectSpec subject, std::uint32_t buckets) {
  if (subject.model == ModelKind::map) subject.lists = buckets;
  return subject;
}

}  // namespace

Sketch::Sketch(const SubjectSpec& subject)
    : subject_(subject),
      buckets_(subject.capacity / kNodesPerBucket | 1),
      rebucketed_(with_lists(subject, buckets_)),
      model_(rebucketed_),
      transition_(rebucketed_, model_) {}

void Sketch::start(std::span<const Step> steps) {
  model_.clear();
  length_ = 0;
  for (const Step& step : steps) follow(step);
}

void Sketch::follow(const Step& step) {
  const Operation& operation = subject_.operations[step.operation];
  const std::uint32_t index = length_++;
  Request request;
  if (names_.settle(step, index, operation, operation.tolerates, model_, request) != Skip::none) return;
  if (operation.takes(Variable::key)) request[Variable::list] = step.key() % rebucketed_.lists;
  // A user's code may rely on what is not known here.
  const bool is_exact =
      !operation.has_requires && subject_.start == Start::empty && subject_.model != ModelKind::map;
  if (!is_exact && (operation.effect || operation.precondition)) return;
  if (transition_.check(operation, request) != Skip::none ||
      transition_.prepare(operation, request) != Skip::none)
    return;
  Chooser plainest(model_);
  const Slot node = transition_.apply(operation, request, plainest).named();
  if (operation.can_be_named() && node != kNoSlot) names_.give(index, node, model_);
}

Slot Sketch::pick(Random& random) const {
  if (pool().live() == 0) return kNoSlot;
  const Slot any = pool().live_node(random.below(pool().live()));
  if (subject_.model == ModelKind::pool || subject_.has_keys()) return any;
  const Sequence& list = model_.list(model_.list_of(any));
  const std::uint32_t inward = list.size() > 1 && random.one_in(3) ? 1 : 0;
  const Slot choices[] = {any, any, list[inward], list[list.size() - 1 - inward]};
  return choices[random.below(4)];
}

}  // namespace listcheck::detail
