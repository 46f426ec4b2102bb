#include "models/model.hpp"

namespace listcheck::detail {
namespace {

Slot first_in(const Sequence& members, auto matches) {
  const Slot* found = std::find_if(members.begin(), members.end(), matches);
  return found == members.end() ? kNoSlot : *found;
}

}  // namespace

void Model::clear() {
  pool_.clear();
  for (Sequence& list : lists_) list.clear();
  std::fill(names_.begin(), names_.end(), kNullNode);
  keys_.clear();
  forget_changes();
  own_state_.clear();
}

Slot Model::find_value(std::uint32_t list, Word value) const {
  return first_in(lists_[list], [&](Slot slot) { return pool_[slot].value == value; });
}

Slot Model::find_key(std::uint32_t bucket, Word key) const {
  if (keys_.is_in_use()) return keys_.find(key, pool_);
  return first_in(lists_[bucket], [&](Slot slot) { return pool_[slot].key == key; });
}

void Model::assign(std::uint32_t list, std::span<const Slot> nodes) {
  record({.kind = Change::Kind::reordered, .list = list, .length = lists_[list].size()});
  lists_[list].assign(nodes);
  for (std::uint32_t place = 0; place < nodes.size(); ++place)
    homes_[lists_[list][place]] = {static_cast<std::uint16_t>(list), lists_[list].hint_for(place)};
}

std::uint32_t Model::place_for(Word address) const {
  const Sequence& blocks = lists_[0];
  const auto is_no_higher = [&](Slot slot) { return block(slot).address <= address; };
  return static_cast<std::uint32_t>(std::partition_point(blocks.begin(), blocks.end(), is_no_higher) -
                                    blocks.begin());
}

void Model::place_block(Slot slot, Block block) {
  pool_.set_key(slot, block.address);
  set_value(slot, block.size);
  link(0, place_for(block.address), slot);
}

void Model::adopt(std::uint32_t list, Slot slot, Pool::Contents contents) {
  take(slot, contents, adopted_name(slot));
  if (kind_ != ModelKind::pool) link(list, lists_[list].size(), slot);
  forget_changes();
}

void Model::make_room_for_changes() { changes_.resize(2 * changes_.size() + 4); }

}  // namespace listcheck::detail
