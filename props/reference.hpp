#pragma once

#include <listcheck/detail/subject.hpp>

#include "models/model.hpp"
#include "props/free_order.hpp"
#include "props/node_index.hpp"

namespace listcheck::detail {

// All that a subject is compared with.
struct Reference {
  struct ReservedCell {
    Field field;
    std::uint32_t index;
    Word held;  // after init
  };

  explicit Reference(Subject& subject) : model(subject.description()), nodes(subject) {
    free.just_released.reserve(subject.description().capacity);
  }

  Model model;
  NodeIndex nodes;
  FreeOrder free;
  std::vector<ReservedCell> reserved;
};

}  // namespace listcheck::detail
