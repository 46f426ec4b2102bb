// One step of a sequence, a table or an allocator, cut down to what fits. The terminal and the HTML page both
// show it as it is.
#pragma once

#include "report/picture/picture.hpp"

namespace listcheck::detail {

// What a lane's marks mean.
enum class Tone : std::uint8_t { plain, due, wrong, changed };

struct GridCell {
  std::string text;
  bool is_box = false;  // an item, an entry or a block, and not a heading or an empty place
  bool is_marked = false;

  std::size_t width() const { return text.size() + (is_box ? 2 : 0); }
};

struct GridLane {
  std::string caption;
  Tone tone = Tone::plain;
  std::vector<GridCell> cells;
};

// Every lane has a cell in each column.
struct Grid {
  std::string title;
  std::vector<GridLane> lanes;

  std::size_t width_of(std::size_t column) const;
};

// A character for each few bytes: '#' if blocks have all of them, '+' some, '.' none, ' ' where the lane says
// nothing, and '>' for all that is outside the arena.
struct MapLane {
  std::string caption;
  Tone tone = Tone::plain;
  std::string cells;
  std::string marks;  // '^' or ' ' for each
};

// The whole arena, to scale.
struct ArenaMap {
  std::string title;
  Word scale = 1;  // bytes to a character
  std::vector<MapLane> lanes;
};

// What an interrupt's handler did, in a step that holds without one.
struct Handler {
  bool is_at_entry = false;
  std::string doing;  // "reads the sequence"
};

struct Drawing {
  std::optional<ArenaMap> map;
  std::vector<Grid> grids;
  std::optional<WrongAnswer> answer;
  std::optional<Handler> handler;
  std::string misuse;  // why the step is a wrong call, if it is one
};

}  // namespace listcheck::detail
