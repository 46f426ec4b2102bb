#include "search/prove/rewinder.hpp"

#include <algorithm>

namespace listcheck::detail {
namespace {

// A bit for each slot.
std::uint8_t* put_flags(std::uint8_t* out, std::uint32_t capacity, auto is_set) {
  for (std::uint32_t first = 0; first < capacity; first += 8) {
    unsigned byte = 0;
    for (std::uint32_t slot = first; slot < std::min(first + 8, capacity); ++slot)
      byte |= (is_set(static_cast<Slot>(slot)) ? 1U : 0U) << (slot - first);
    *out++ = static_cast<std::uint8_t>(byte);
  }
  return out;
}

bool flag_of(const std::uint8_t* flags, std::uint32_t slot) { return (flags[slot / 8] >> slot % 8 & 1) != 0; }

}  // namespace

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
  std::uint8_t* out = save_model(snapshots_->save(saved_.data()));
  const auto counted = static_cast<std::uint32_t>(out - saved_.data());
  return {{saved_.data(), save_memories(out)}, counted};
}

void Rewinder::move_to(StateBytes state) {
  const std::uint8_t* in = snapshots_->restore(state.all.data());
  load_model(in);
  load_memories(in);
  checker_.move_to(standing_);
  next_index_ = description_.capacity;
}

void Rewinder::go_back() {
  snapshots_->restore_again();
  checker_.return_to(standing_);
  next_index_ = description_.capacity;
}

// What is no part of the state may still have changed.
void Rewinder::go_back_unchanged() { snapshots_->restore_again(); }

std::uint8_t* Rewinder::save_model(std::uint8_t* out) {
  const Model& model = checker_.model();
  const Pool& pool = model.pool();
  put_varint(out, pool.live());
  if (description_.model == ModelKind::pool)
    out = put_flags(out, pool.capacity(), [&](Slot slot) { return pool.is_live(slot); });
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
  if (!keeps_free_order(description_)) return out;
  for (const Slot slot : checker_.reference().free.nodes) put_varint(out, slot);
  return out;
}

void Rewinder::load_model(const std::uint8_t*& in) {
  Model& model = standing_.model;
  NoWatcher nobody;
  model.clear();
  const std::uint64_t live = take_varint(in);
  if (description_.model == ModelKind::pool) {
    for (std::uint32_t slot = 0; slot < description_.capacity; ++slot) {
      if (flag_of(in, slot)) model.allocate({.action = Action::alloc}, static_cast<Slot>(slot), 0, nobody);
    }
    in += (description_.capacity + 7) / 8;
  }
  while (model.pool().live() < live) {
    Request request{.action = Action::push_back, .list = static_cast<std::uint32_t>(take_varint(in))};
    const std::uint64_t length = take_varint(in);
    for (std::uint32_t place = 0; place < length; ++place) {
      const auto slot = static_cast<Slot>(take_varint(in));
      request.value = take_varint(in);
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

std::uint8_t* Rewinder::save_memories(std::uint8_t* out) const {
  const FreeOrder& free = checker_.reference().free;
  *out++ = (free.has_taken ? 1 : 0) | (free.takes_from_back ? 2 : 0);
  if (!names_free_nodes_) return out;
  return put_flags(out, description_.capacity,
                   [this](Slot slot) { return checker_.maker_of(slot) != kNullNode; });
}

void Rewinder::load_memories(const std::uint8_t* in) {
  standing_.free.has_taken = (in[0] & 1) != 0;
  standing_.free.takes_from_back = (in[0] & 2) != 0;
  for (std::uint32_t slot = 0; slot < description_.capacity; ++slot) {
    const bool has_name =
        names_free_nodes_ ? flag_of(in + 1, slot) : standing_.model.pool().is_live(static_cast<Slot>(slot));
    standing_.makers[slot] = has_name ? slot : kNullNode;
  }
}

}  // namespace listcheck::detail
