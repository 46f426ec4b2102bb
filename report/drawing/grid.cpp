#include "report/drawing/grid.hpp"

#include <algorithm>
#include <map>

namespace listcheck::detail {
namespace {

constexpr std::string_view kLeftOut = "...";
constexpr std::size_t kMostMarksInFocus = 3;

// `end` if there is none.
std::size_t first_mark(const FullLane& lane, std::size_t start, std::size_t end) {
  while (start < std::min(end, lane.marks.size()) && !lane.marks[start]) ++start;
  return start < lane.marks.size() ? std::min(start, end) : end;
}

class ColumnPicker {
 public:
  ColumnPicker(std::span<const FullLane> lanes, std::size_t columns, std::size_t width)
      : lanes_(lanes), columns_(columns), room_(width) {
    std::size_t total = 0;
    for (const FullLane& lane : lanes) total = std::max(total, lane.total.width() + 1);
    room_ -= std::min(room_, total);
  }

  std::vector<std::size_t> pick(std::span<const std::size_t> focus) {
    keep_marks(Tone::wrong, 1);
    for (const std::size_t column : focus) keep(column);
    keep_marks(Tone::wrong, kMostMarksInFocus);
    keep_marks(Tone::changed, 1);
    keep(0);
    keep(columns_ - 1);
    const std::vector<std::size_t> centres = order_;
    bool fits = true;
    for (std::size_t reach = 1; fits && kept_.size() < columns_; ++reach) {
      for (const std::size_t centre : centres) fits = fits && keep(centre + reach) && keep(centre - reach);
    }
    std::sort(order_.begin(), order_.end());
    return order_;
  }

 private:
  void keep_marks(Tone tone, std::size_t count) {
    for (const FullLane& lane : lanes_) {
      for (std::size_t left = count, next = 0; lane.tone == tone && left > 0; --left) {
        const std::size_t column = first_mark(lane, next, columns_);
        keep(column);
        next = column + 1;
      }
    }
  }

  // False if there is no room for it. The first always has some.
  bool keep(std::size_t column) {
    if (column >= columns_ || kept_.contains(column)) return true;
    std::size_t& width = kept_[column];
    for (const FullLane& lane : lanes_) width = std::max(width, lane.cell_at(column).width());
    if (kept_.size() > 1 && width_of_all() > room_) {
      kept_.erase(column);
      return false;
    }
    order_.push_back(column);
    return true;
  }

  std::size_t width_of_all() const {
    std::size_t sum = 0, next = 0;
    for (const auto& [column, width] : kept_) {
      sum += width + 1 + (column != next ? kLeftOut.size() + 1 : 0);
      next = column + 1;
    }
    return sum + (next != columns_ ? kLeftOut.size() + 1 : 0);
  }

  std::span<const FullLane> lanes_;
  std::size_t columns_;
  std::size_t room_;
  std::map<std::size_t, std::size_t> kept_;  // the width of each
  std::vector<std::size_t> order_;           // in which they were kept
};

GridLane cut_down(const FullLane& full, std::span<const std::size_t> kept, std::size_t columns) {
  GridLane lane{full.caption, full.tone};
  std::size_t next = 0;
  const auto leave_out_until = [&](std::size_t end) {
    if (next == end) return;
    const bool is_blank = full.cell_at(next).text.empty() && full.cell_at(end - 1).text.empty();
    const bool is_marked = first_mark(full, next, end) != end;
    lane.cells.push_back({std::string(is_blank && !is_marked ? "" : kLeftOut), false, is_marked});
  };
  for (const std::size_t column : kept) {
    leave_out_until(column);
    GridCell& cell = lane.cells.emplace_back(full.cell_at(column));
    cell.is_marked = column < full.marks.size() && full.marks[column];
    if (cell.is_marked && cell.text.empty()) cell.text = ".";
    next = column + 1;
  }
  leave_out_until(columns);
  lane.cells.push_back(full.total);
  return lane;
}

}  // namespace

std::size_t Grid::width_of(std::size_t column) const {
  std::size_t width = 0;
  for (const GridLane& lane : lanes) width = std::max(width, lane.cells[column].width());
  return width;
}

Grid grid_of(std::string title, std::span<const FullLane> lanes, std::size_t columns,
             std::span<const std::size_t> focus, std::size_t width) {
  const std::vector<std::size_t> kept = ColumnPicker(lanes, columns, width).pick(focus);
  Grid grid{std::move(title)};
  for (const FullLane& lane : lanes) grid.lanes.push_back(cut_down(lane, kept, columns));
  return grid;
}

}  // namespace listcheck::detail
