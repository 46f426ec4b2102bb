#include "report/html/drawing_json.hpp"

#include "support/text.hpp"

namespace listcheck::detail {
namespace {

Json tone_json(Tone tone) {
  constexpr const char* kTones[] = {"", "due", "wrong", "new"};
  return kTones[static_cast<std::size_t>(tone)];
}

Json grid_json(const Grid& grid) {
  Json lanes = Json::array();
  for (const GridLane& lane : grid.lanes) {
    Json cells = Json::array();
    for (const GridCell& cell : lane.cells)
      cells.push_back({cell.text, cell.is_box ? 1 : 0, cell.is_marked ? 1 : 0});
    lanes.push_back({{"caption", lane.caption}, {"tone", tone_json(lane.tone)}, {"cells", cells}});
  }
  return {{"title", grid.title}, {"lanes", lanes}};
}

// Each run of characters as its start, its length and the character. Blanks are left out.
Json runs_json(std::string_view cells) {
  Json runs = Json::array();
  for (std::size_t start = 0, end = 0; start < cells.size(); start = end) {
    while (end < cells.size() && cells[end] == cells[start]) ++end;
    if (cells[start] != ' ') runs.push_back({start, end - start, cells.substr(start, 1)});
  }
  return runs;
}

Json map_json(const ArenaMap& map) {
  Json lanes = Json::array();
  for (const MapLane& lane : map.lanes) {
    lanes.push_back({{"caption", lane.caption},
                     {"tone", tone_json(lane.tone)},
                     {"runs", runs_json(lane.cells)},
                     {"marks", runs_json(lane.marks)}});
  }
  return {{"title", map.title}, {"length", map.lanes.front().cells.size()}, {"lanes", lanes}};
}

}  // namespace

Json drawing_json(const Drawing& drawing) {
  Json grids = Json::array();
  for (const Grid& grid : drawing.grids) grids.push_back(grid_json(grid));
  Json json{{"grids", grids}, {"map", drawing.map ? map_json(*drawing.map) : Json()}};
  if (!drawing.misuse.empty()) json["misuse"] = drawing.misuse;
  if (drawing.answer)
    json["answer"] = {{"expected", drawing.answer->expected}, {"found", drawing.answer->found}};
  if (const std::optional<Handler>& handler = drawing.handler)
    json["interrupt"] = {{"isAtEntry", handler->is_at_entry}, {"handler", printable(handler->doing)}};
  return json;
}

}  // namespace listcheck::detail
