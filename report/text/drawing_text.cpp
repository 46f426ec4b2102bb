#include "report/text/drawing_text.hpp"

#include <fmt/core.h>

#include "report/text/row_text.hpp"
#include "support/text.hpp"

namespace listcheck::detail {
namespace {

std::string captioned(std::string_view caption, std::string_view cells) {
  const std::string line = fmt::format("    {:<10}{}", caption, cells);
  return line.substr(0, line.find_last_not_of(' ') + 1) + "\n";
}

std::string lane_text(std::string_view caption, Tone tone, std::string_view cells, std::string_view marks) {
  const bool has_wrong = tone == Tone::wrong && marks.find('^') != std::string_view::npos;
  return captioned(caption, cells) + (has_wrong ? captioned("", marks) : "");
}

std::string grid_text(const Grid& grid) {
  std::string text = "  " + grid.title + "\n";
  for (const GridLane& lane : grid.lanes) {
    std::string cells, marks;
    for (std::size_t column = 0; column < lane.cells.size(); ++column) {
      const GridCell& cell = lane.cells[column];
      const std::size_t width = grid.width_of(column) + 1;
      if (column != 0 && column + 1 == lane.cells.size()) {
        cells += ' ';
        marks += ' ';
      }
      cells += fmt::format("{:<{}}", cell.is_box ? "[" + cell.text + "]" : cell.text, width);
      marks += fmt::format("{:<{}}", std::string(cell.is_marked ? cell.width() : 0, '^'), width);
    }
    text += lane_text(lane.caption, lane.tone, cells, marks);
  }
  return text;
}

std::string map_text(const ArenaMap& map) {
  std::string text = fmt::format("  {}, {} to a character\n", map.title, with_commas(map.scale));
  for (const MapLane& lane : map.lanes) text += lane_text(lane.caption, lane.tone, lane.cells, lane.marks);
  return text;
}

}  // namespace

std::string drawing_text(const Drawing& drawing) {
  std::string text = drawing.answer ? answer_text(*drawing.answer) : "";
  if (drawing.map) text += map_text(*drawing.map);
  for (const Grid& grid : drawing.grids) text += grid_text(grid);
  return text;
}

}  // namespace listcheck::detail
