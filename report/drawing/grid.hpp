#pragma once

#include <functional>

#include "report/drawing/drawing.hpp"

namespace listcheck::detail {

// A lane at its full length. Only the cells that are shown get spelled.
struct FullLane {
  std::string caption;
  std::function<GridCell(std::size_t column)> cell_at;
  Tone tone = Tone::plain;
  std::vector<bool> marks;  // by column; it may end early
  GridCell total;           // after the last column: "size=3"
};

// As many columns as fit in `width` characters: the first that is wrong, those in `focus`, other marked ones,
// both ends, and then the neighbours of these. "..." stands for the rest.
Grid grid_of(std::string title, std::span<const FullLane> lanes, std::size_t columns,
             std::span<const std::size_t> focus, std::size_t width);

}  // namespace listcheck::detail
