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
  std::string label(Slot slot) const override { return nodes.label(slot); }

  Model model;
  NodeIndex nodes;
  FreeOrder free;
  std::vector<ReservedCell> reserved;
};

}  // namespace listcheck::detail
