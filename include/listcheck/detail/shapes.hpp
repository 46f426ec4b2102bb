// Each kind of shape in the terms of the general one.
#pragma once

#include <algorithm>
#include <listcheck/detail/vocabulary.hpp>
#include <listcheck/shape.hpp>
#include <type_traits>

namespace listcheck::detail {

constexpr Shape general_shape(const Shape& shape) { return shape; }

constexpr Shape general_shape(const SequenceShape& shape) {
  return {.capacity = shape.capacity,
          .order = shape.sorted,
          .value_bits = shape.value_bits,
          .skip = shape.skip,
          .when_full = shape.when_full};
}

constexpr Shape general_shape(const TableShape& shape) {
  return {.capacity = shape.capacity,
          .duplicates = shape.duplicates,
          .value_bits = shape.value_bits,
          .key_bits = shape.key_bits,
          .skip = shape.skip,
          .when_full = shape.when_full};
}

constexpr Shape general_shape(const ArenaShape& shape) {
  return {.capacity = shape.blocks, .skip = shape.skip, .when_full = WhenFull::grow};
}

template <class S>
inline constexpr Shape kShapeOf = general_shape(S::shape);

template <class S, class Kind>
concept HasShape = std::is_same_v<std::remove_cv_t<decltype(S::shape)>, Kind>;

// An adapter that is known by its contents, and has no nodes.
template <class S>
concept Nodeless = HasShape<S, SequenceShape> || HasShape<S, TableShape> || HasShape<S, ArenaShape>;

}  // namespace listcheck::detail
