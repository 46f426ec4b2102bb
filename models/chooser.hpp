#pragma once

#include "models/model.hpp"

namespace listcheck::detail {

// Answers for the subject wherever the model leaves it a choice. As it stands it makes the plainest choices,
// for following a trace without a subject.
class Chooser {
 public:
  explicit Chooser(const Model& model) : model_(model) {}

  // Whether an insertion that should succeed has said that it failed.
  virtual bool refuses() { return false; }
  // The live node that an insertion into a full pool dropped. kNoSlot if the model cannot follow.
  virtual Slot dropped_node() { return model_.pool().live_node(0); }
  // The free node that an insertion took, which is likeliest to be at this place. kNoSlot as above.
  virtual Slot new_node(std::uint32_t /*list*/, std::uint32_t /*place*/) {
    return model_.pool().lowest_free();
  }
  // The same for one of several, by the list as the call left it: `before` is the nodes ahead of this one.
  virtual Slot new_node_after(std::uint32_t /*list*/, std::span<const Slot> /*before*/) {
    return model_.pool().lowest_free();
  }
  // Asked only where the subject chooses the values.
  virtual Word value_of(Slot, Word given) { return given; }
  // Where a new node went, from `first` to `last`.
  virtual std::uint32_t place_of(std::uint32_t /*list*/, Slot, std::uint32_t /*first*/, std::uint32_t last) {
    return last;
  }
  // A list's nodes as the subject has them, if they can be read.
  virtual std::span<const Slot> order_of(std::uint32_t /*list*/) { return {}; }
  // In a sequence of any order, the model's place for the item that an operation means by this position.
  virtual std::uint32_t place_meant(std::uint32_t position) { return position; }
  // The address that an allocator gave for a new block, or for the one that it `resized`. None if it refused.
  virtual std::optional<Word> address_for(Word /*size*/, Slot /*resized*/) {
    return model_.list(0).empty() ? 0 : model_.block(model_.list(0).back()).end();
  }

 protected:
  const Model& model_;
};

}  // namespace listcheck::detail
