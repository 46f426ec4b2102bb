#include "search/prove/rewinder.hpp"

#include <algorithm>

namespace listcheck::detail {

Rewinder::Rewinder(Subject& subject)
    : description_(subject.description()),
      checker_(subject, description_.native ? Reading::careful : Reading::bulk),
      standing_(description_),
      names_free_nodes_(std::any_of(description_.operations.begin(), description_.operations.end(),
                                    [](const Operation& each) { return each.survives(Misuse::free_node); })),
      hides_order_(description_.model == ModelKind::map && !description_.has(Field::next) &&
                   !description_.has(Field::entry)) {}

PropertySet Rewinder::start(Extent extent) {
  snapshots_.reset();
  const PropertySet broken = restart();
  if (!broken.empty()) return broken;
  snapshots_ = snapshots_of(checker_.subject(), extent);
  const std::size_t numbers = 5 * std::size_t{description_.capacity} + 2 * description_.lists + 4;
  saved_.resize(snapshots_->most_bytes() + numbers * kLongestVarint);
  standing_.free = checker_.reference().free;
  return {};
}

PropertySet Rewinder::restart() {
  next_index_ = 0;
  return checker_.start();
}

StepVerdict Rewinder::run(Step step) {
  if (step.node != kNullNode) {
    step.node = checker_.maker_of(static_cast<Slot>(step.node));
    if (step.node == kNullNode) return {.skip = Skip::no_node};
  }
  return checker_.run(step, next_index_++);
}

StateBytes Rewinder::save() {
  std::uint8_t* out = snapshots_->save(saved_.data());
  save_model(out);
  const auto counted = static_cast<std::uint32_t>(out - saved_.data());
  save_memories(out);
  return {{saved_.data(), out}, counted};
}

void Rewinder::move_to(StateBytes state) {
  origin_.assign(state.all.begin(), state.all.end());
  const std::uint8_t* in = snapshots_->restore(origin_.data());
  load_model(in);
  load_memories(in);
  checker_.move_to(standing_);
  next_index_ = description_.capacity;
}

void Rewinder::go_back() {
  snapshots_->restore(origin_.data());
  checker_.return_to(standing_);
  next_index_ = description_.capacity;
}

// What is no part of the state may still have changed.
void Rewinder::go_back_unchanged() { snapshots_->restore(origin_.data()); }

void Rewinder::save_model(std::uint8_t*& out) {
  const Model& model = checker_.model();
  const Pool& pool = model.pool();
  put_varint(out, pool.live());
  for (std::uint32_t slot = 0; description_.model == ModelKind::pool && slot < pool.capacity(); ++slot) {
    if (pool.is_live(static_cast<Slot>(slot))) put_varint(out, slot);
  }
  for (std::uint32_t list = 0; list < description_.lists; ++list) {
    std::span<const Slot> members = model.list(list);
    if (members.empty()) continue;
    if (hides_order_) {
      sorted_.assign(members.begin(), members.end());
      std::sort(sorted_.begin(), sorted_.end());
      members = sorted_;
    }
    put_varint(out, list);
    put_varint(out, members.size());
    for (const Slot slot : members) {
      put_varint(out, slot);
      put_varint(out, pool[slot].value);
      if (description_.model == ModelKind::map) put_varint(out, pool[slot].key);
    }
  }
  if (!keeps_free_order(description_)) return;
  for (const Slot slot : checker_.reference().free.nodes) put_varint(out, slot);
}

void Rewinder::load_model(const std::uint8_t*& in) {
  Model& model = standing_.model;
  const bool is_pool = description_.model == ModelKind::pool;
  NoWatcher nobody;
  model.clear();
  for (const std::uint64_t live = take_varint(in); model.pool().live() < live;) {
    Request request{.action = is_pool ? Action::alloc : Action::push_back,
                    .list = is_pool ? 0 : static_cast<std::uint32_t>(take_varint(in))};
    const std::uint64_t length = is_pool ? live : take_varint(in);
    for (std::uint32_t place = 0; place < length; ++place) {
      const auto slot = static_cast<Slot>(take_varint(in));
      if (!is_pool) request.value = take_varint(in);
      if (description_.model == ModelKind::map) request.key = take_varint(in);
      model.allocate(request, slot, place, nobody);
    }
  }
  if (!keeps_free_order(description_)) return;
  Sequence& free = standing_.free.nodes;
  free.clear();
  while (free.size() + model.pool().live() < description_.capacity)
    free.insert(free.size(), static_cast<Slot>(take_varint(in)));
}

void Rewinder::save_memories(std::uint8_t*& out) const {
  const FreeOrder& free = checker_.reference().free;
  *out++ = (free.has_taken ? 1 : 0) | (free.takes_from_back ? 2 : 0);
  for (std::uint32_t slot = 0; names_free_nodes_ && slot < description_.capacity; ++slot) {
    if (slot % 8 == 0) *out++ = 0;
    if (checker_.maker_of(static_cast<Slot>(slot)) != kNullNode) out[-1] |= 1U << slot % 8;
  }
}

void Rewinder::load_memories(const std::uint8_t* in) {
  standing_.free.has_taken = (in[0] & 1) != 0;
  standing_.free.takes_from_back = (in[0] & 2) != 0;
  for (std::uint32_t slot = 0; slot < description_.capacity; ++slot) {
    const bool has_name = names_free_nodes_ ? (in[1 + slot / 8] >> slot % 8 & 1) != 0
                                            : standing_.model.pool().is_live(static_cast<Slot>(slot));
    standing_.makers[slot] = has_name ? slot : kNullNode;
  }
}

}  // namespace listcheck::detail
