#pragma once

#include <listcheck/detail/subject.hpp>

#include "models/model.hpp"
#include "props/free_order.hpp"
#include "props/node_index.hpp"

namespace listcheck::detail {

// All that a subject is compared with.
struct Reference final : Census {
  struct ReservedCell {
    Field field;
    std::uint32_t index;
    Word held;  // after init
  };

  explicit Reference(Subject& subject) : model(subject.spec()), nodes(subject) {
    free.just_released.reserve(subject.spec().capacity);
  }

  std::uint32_t live() const override { return model.pool().live(); }
  std::uint32_t length(std::uint32_t list) const override { return model.length(list); }
  bool is_live(Slot slot) const override { return model.pool().is_live(slot); }
  Slot live_node(std::uint32_t index) const override { return model.pool().live_node(index); }
  Word handle(Slot slot) const override {
    return holds_blocks() ? model.block(slot).address : nodes.handle(slot);
  }
  Word value(Slot slot) const override { return model.pool()[slot].value; }
  std::string label(Slot slot) const override {
    return holds_blocks() ? nodes.address_text(handle(slot)) : nodes.label(slot);
  }
  bool holds_blocks() const { return model.kind() == ModelKind::allocator; }

  Model model;
  NodeIndex nodes;
  FreeOrder free;
  std::vector<ReservedCell> reserved;
  Word live_bytes = 0;  // of an allocator's blocks
};

}  // namespace listcheck::detail
