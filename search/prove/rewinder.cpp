#include "search/prove/rewinder.hpp"

#include <algorithm>
#include <utility>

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
    : spec_(subject.spec()),
      checker_(subject, spec_.native ? Reading::careful : Reading::bulk),
      origin_(spec_),
      names_free_nodes_(std::any_of(spec_.operations.begin(), spec_.operations.end(),
                                    [](const Operation& each) { return each.survives(Misuse::free_node); })),
      has_pool_values_(spec_.has(Field::value) ||
                       std::any_of(spec_.operations.begin(), spec_.operations.end(),
                                   [](const Operation& each) { return each.row == kOwnRow; })),
      saves_keys_(spec_.has_keys() || spec_.model == ModelKind::allocator),
      hides_order_(spec_.model == ModelKind::map && !spec_.has(Field::next) && !spec_.has(Field::entry)) {}

PropertySet Rewinder::start(Extent extent) {
  snapshots_.reset();
  const PropertySet broken = restart();
  if (!broken.empty()) return broken;
  snapshots_ = snapshots_of(checker_.subject(), extent);
  const std::size_t numbers = 5 * std::size_t{spec_.capacity} + 2 * spec_.lists + 4;
  most_bytes_ = snapshots_->most_bytes() + numbers * kLongestVarint;
  origin_.free = checker_.reference().free;
  return {};
}

PropertySet Rewinder::restart() {
  next_index_ = 0;
  return checker_.start();
}

StepVerdict Rewinder::run(Step step) {
  for (const Parameter& parameter : checker_.operation(step.operation).live_nodes()) {
    if (step[parameter] == kNullNode) continue;
    step[parameter] = checker_.model().name_of(static_cast<Slot>(step[parameter]));
    if (step[parameter] == kNullNode) return {.skip = Skip::no_node};
  }
  return checker_.run(step, next_index_++);
}

StateBytes Rewinder::save() {
  saved_.resize(std::max(saved_.size(), most_bytes_ + checker_.model().own_state().size() * kLongestVarint));
  std::uint8_t* out = save_model(snapshots_->save(saved_.data()));
  const auto counted = static_cast<std::uint32_t>(out - saved_.data());
  return {{saved_.data(), save_history(out)}, counted};
}

void Rewinder::move_to(StateBytes state) {
  const std::uint8_t* in = snapshots_->restore(state.all.data());
  load_model(in);
  load_history(in);
  checker_.move_to(origin_);
  next_index_ = 0;
}

void Rewinder::go_back() {
  snapshots_->restore_again();
  checker_.return_to(origin_);
  next_index_ = 0;
}

// What is no part of the state may still have changed.
void Rewinder::go_back_unchanged() { snapshots_->restore_again(); }

std::uint8_t* Rewinder::save_model(std::uint8_t* out) {
  const Model& model = checker_.model();
  const Pool& pool = model.pool();
  put_varint(out, pool.live());
  if (spec_.native) put_varint(out, model.own_state().size());
  for (const Word word : model.own_state()) put_varint(out, word);
  if (spec_.model == ModelKind::sequence || spec_.model == ModelKind::table) return save_values(out);
  if (spec_.model == ModelKind::pool) {
    out = put_flags(out, pool.capacity(), [&](Slot slot) { return pool.is_live(slot); });
    for (Slot slot = 0; has_pool_values_ && slot < pool.capacity(); ++slot) {
      if (pool.is_live(slot)) put_varint(out, pool[slot].value);
    }
  }
  for (std::uint32_t list = 0; list < spec_.lists; ++list) {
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
      if (saves_keys_) put_varint(out, pool[slot].key);
    }
  }
  if (!keeps_free_order(spec_)) return out;
  for (const Slot slot : checker_.reference().free.nodes) put_varint(out, slot);
  return out;
}

// Which slots the model uses is no part of the state, and nor is an order that the subject does not show.
std::uint8_t* Rewinder::save_values(std::uint8_t* out) {
  const Model& model = checker_.model();
  const Pool& pool = model.pool();
  sorted_.clear();
  for (std::uint32_t index = 0; index < pool.live(); ++index)
    sorted_.push_back(saves_keys_ ? pool.live_node(index) : model.list(0)[index]);
  if (saves_keys_ || (spec_.any_order && !spec_.has(Field::value))) {
    std::sort(sorted_.begin(), sorted_.end(), [&](Slot one, Slot other) {
      return std::pair(pool[one].key, pool[one].value) < std::pair(pool[other].key, pool[other].value);
    });
  }
  for (const Slot slot : sorted_) {
    put_varint(out, pool[slot].value);
    if (saves_keys_) put_varint(out, pool[slot].key);
  }
  return out;
}

void Rewinder::load_model(const std::uint8_t*& in) {
  Model& model = origin_.model;
  model.clear();
  const std::uint64_t live = take_varint(in);
  if (spec_.native) model.own_state().resize(take_varint(in));
  for (Word& word : model.own_state()) word = take_varint(in);
  if (spec_.model == ModelKind::sequence || spec_.model == ModelKind::table) {
    for (std::uint32_t slot = 0; slot < live; ++slot)
      model.adopt(0, slot, {take_varint(in), saves_keys_ ? take_varint(in) : 0});
  }
  if (spec_.model == ModelKind::pool) {
    const std::uint8_t* const flags = std::exchange(in, in + (spec_.capacity + 7) / 8);
    for (std::uint32_t slot = 0; slot < spec_.capacity; ++slot) {
      if (flag_of(flags, slot)) model.adopt(0, slot, {has_pool_values_ ? take_varint(in) : 0});
    }
  }
  while (model.pool().live() < live) {
    const auto list = static_cast<std::uint32_t>(take_varint(in));
    for (std::uint64_t left = take_varint(in); left > 0; --left) {
      const auto slot = static_cast<Slot>(take_varint(in));
      model.adopt(list, slot, {take_varint(in), saves_keys_ ? take_varint(in) : 0});
    }
  }
  if (!keeps_free_order(spec_)) return;
  Sequence& free = origin_.free.nodes;
  free.clear();
  while (free.size() + model.pool().live() < spec_.capacity)
    free.insert(free.size(), static_cast<Slot>(take_varint(in)));
}

std::uint8_t* Rewinder::save_history(std::uint8_t* out) const {
  const FreeOrder& free = checker_.reference().free;
  *out++ = (free.has_taken ? 1 : 0) | (free.takes_from_back ? 2 : 0);
  if (!names_free_nodes_) return out;
  return put_flags(out, spec_.capacity,
                   [this](Slot slot) { return checker_.model().name_of(slot) != kNullNode; });
}

void Rewinder::load_history(const std::uint8_t* in) {
  origin_.free.has_taken = (in[0] & 1) != 0;
  origin_.free.takes_from_back = (in[0] & 2) != 0;
  for (Slot slot = 0; names_free_nodes_ && slot < spec_.capacity; ++slot) {
    if (flag_of(in + 1, slot)) origin_.model.rename(slot, adopted_name(slot));
  }
}

}  // namespace listcheck::detail
