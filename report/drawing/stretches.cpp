#include "report/drawing/stretches.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "models/arena.hpp"
#include "report/drawing/grid.hpp"
#include "support/text.hpp"

namespace listcheck::detail {

Stretches::Stretches(std::span<const Block> arena, std::span<const BlockLane> lanes)
    : arena_(arena), lanes_(lanes) {
  std::map<Word, int> edges;  // by address: how many more things begin there than end
  const auto add = [&](Block block) {
    if (block.size == 0) return;
    ++edges[block.address];
    --edges[end_of(block)];
  };
  for (const Block part : arena) add(part);
  for (const BlockLane& lane : lanes) {
    for (const NamedBlock& each : lane.blocks) add(each.block);
    for (const Block mark : lane.marks) add(mark);
  }
  int depth = 0;
  Word start = 0;
  for (const auto& [address, change] : edges) {
    if (depth > 0) stretches_.push_back({start, address - start});
    depth += change;
    start = address;
  }

  for (const BlockLane& lane : lanes) {
    Cover& cover = covers_.emplace_back();
    cover.blocks.resize(stretches_.size());
    cover.marks.resize(stretches_.size());
    const auto fill = [&](auto& cells, Block block, auto with) {
      std::fill(cells.begin() + static_cast<std::ptrdiff_t>(first_from(block.address)),
                cells.begin() + static_cast<std::ptrdiff_t>(first_from(end_of(block))), with);
    };
    for (const NamedBlock& each : lane.blocks) fill(cover.blocks, each.block, &each);
    for (const Block mark : lane.marks) fill(cover.marks, mark, true);
  }
}

std::size_t Stretches::first_from(Word address) const {
  const auto is_below = [&](Block stretch) { return stretch.address < address; };
  return static_cast<std::size_t>(std::partition_point(stretches_.begin(), stretches_.end(), is_below) -
                                  stretches_.begin());
}

// The parts follow each other with nothing between.
MapLane Stretches::map_lane(std::size_t index, Word scale, std::size_t length) const {
  const BlockLane& lane = lanes_[index];
  const Cover& cover = covers_[index];
  MapLane drawn{lane.caption, lane.tone, std::string(length + 1, ' '), std::string(length + 1, ' ')};
  std::vector<Word> taken(length);
  Word offset = 0;
  for (std::size_t place = 0; place < stretches_.size(); ++place) {
    if (!is_within(stretches_[place], arena_)) {
      if (cover.blocks[place] != nullptr) drawn.cells.back() = '>';
      if (cover.marks[place]) drawn.marks.back() = '^';
      continue;
    }
    for (const Word end = offset + stretches_[place].size; offset < end;) {
      const Word cell = offset / scale, bytes = std::min(end, (cell + 1) * scale) - offset;
      if (cover.blocks[place] != nullptr) taken[cell] += bytes;
      if (cover.marks[place]) drawn.marks[cell] = '^';
      offset += bytes;
    }
  }
  const char none = lane.is_whole ? '.' : ' ';
  for (std::size_t cell = 0; cell < length; ++cell)
    drawn.cells[cell] = taken[cell] == 0                                        ? none
                        : taken[cell] == std::min(scale, offset - cell * scale) ? '#'
                                                                                : '+';
  return drawn;
}

ArenaMap Stretches::map(std::size_t width) const {
  const Word bytes = bytes_in(arena_);
  const Word scale = std::max<Word>((bytes + width - 1) / width, 1);
  ArenaMap map{"arena of " + counted(bytes, "byte")};
  if (arena_.size() > 1) map.title += fmt::format(" in {} parts", arena_.size());
  map.scale = scale;
  for (std::size_t lane = 0; lane < lanes_.size(); ++lane)
    map.lanes.push_back(map_lane(lane, scale, (bytes + scale - 1) / scale));
  return map;
}

Grid Stretches::grid(const NodeIndex& nodes, std::span<const Word> focus, std::size_t width) const {
  const auto address = [&](std::size_t place) {
    return GridCell{nodes.address_text(stretches_[place].address)};
  };
  const auto size = [&](std::size_t place) {
    const Block stretch = stretches_[place];
    return GridCell{stretch.end() == ~Word{0} ? "more" : with_commas(stretch.size)};
  };
  std::vector<FullLane> full{{"at", address}, {"bytes", size}};
  for (std::size_t index = 0; index < lanes_.size(); ++index) {
    const auto cell_at = [this, index](std::size_t place) -> GridCell {
      if (const NamedBlock* each = covers_[index].blocks[place]) return {each->name, true};
      return {!lanes_[index].is_whole ? "" : is_within(stretches_[place], arena_) ? "." : "outside"};
    };
    full.push_back({lanes_[index].caption, cell_at, lanes_[index].tone, covers_[index].marks});
  }
  std::vector<std::size_t> columns;
  for (const Word each : focus) columns.push_back(first_from(each));
  return grid_of("blocks handed out", full, stretches_.size(), columns, width);
}

}  // namespace listcheck::detail
