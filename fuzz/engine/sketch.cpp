#include "fuzz/engine/sketch.hpp"

namespace listcheck::detail {
namespace {

constexpr std::uint32_t kNodesPerBucket = 16;

Description with_lists(Description subject, std::uint32_t buckets) {
  if (subject.model == ModelKind::map) subject.lists = buckets;
  return subject;
}

}  // namespace

Sketch::Sketch(const Description& subject)
    : subject_(subject),
      buckets_(subject.capacity / kNodesPerBucket | 1),
      model_(with_lists(subject, buckets_)),
      makers_(subject.capacity) {}

void Sketch::start(std::span<const Step> steps) {
  model_.clear();
  nodes_.clear();
  std::fill(makers_.begin(), makers_.end(), kNullNode);
  for (const Step& step : steps) follow(step);
}

void Sketch::follow(const Step& step) {
  nodes_.push_back(apply(step, subject_.operations[step.operation].action));
}

Slot Sketch::apply(const Step& step, Action action) {
  Request request{action, kNoSlot, step.list, step.from, step.value, step.key};
  if (names_node(action)) {
    request.node = step.node < nodes_.size() ? nodes_[step.node] : kNoSlot;
    if (request.node == kNoSlot || !pool().is_live(request.node)) return kNoSlot;
    const std::uint32_t own = model_.list_of(request.node);
    if (request.list == kOwnList) request.list = own;
    if (request.from == kOwnList) request.from = own;
    if ((takes(action, Variable::from) ? request.from : request.list) != own) return kNoSlot;
  }
  if (takes(action, Variable::key)) request.list = static_cast<std::uint32_t>(step.key % buckets_);
  if (action == Action::splice && step.from == step.list) return kNoSlot;

  NoWatcher unwatched;
  if (!allocates(action)) return model_.apply(request, unwatched).node;
  if (action == Action::map_insert && model_.find_key(request.list, step.key) != kNoSlot) return kNoSlot;
  const Slot slot = step.slot == kNoSlot ? pool().lowest_free() : step.slot;
  if (slot == kNoSlot || pool().is_live(slot)) return kNoSlot;
  model_.allocate(request, slot, model_.place_for(request), unwatched);
  makers_[slot] = static_cast<std::uint32_t>(nodes_.size());
  return slot;
}

Slot Sketch::pick(Random& random) const {
  if (pool().live() == 0) return kNoSlot;
  const Slot any = pool().live_node(random.below(pool().live()));
  if (subject_.model != ModelKind::lists) return any;
  const Sequence& list = model_.list(model_.list_of(any));
  const std::uint32_t inward = list.size() > 1 && random.one_in(3) ? 1 : 0;
  const Slot choices[] = {any, any, list[inward], list[list.size() - 1 - inward]};
  return choices[random.below(4)];
}

}  // namespace listcheck::detail
