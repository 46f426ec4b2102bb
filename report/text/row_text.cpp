#include "report/text/row_text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "props/names.hpp"
#include "support/text.hpp"

namespace listcheck::detail {
namespace {

constexpr std::size_t kColumns = 80;
constexpr std::size_t kMargin = 14;
constexpr std::size_t kMostWrongCellsInFocus = 3;
constexpr std::size_t kMostUnreachedNamed = 4;
constexpr std::size_t kShortRow = 16;

struct Elision {
  std::size_t reach;  // the neighbours that stay, on each side of a node that matters
  bool is_tight;      // the list's two ends go as well, and the arrows beside each gap
};
constexpr Elision kElisions[] = {{kShortRow, false}, {2, false}, {1, false},
                                 {0, false},         {1, true},  {0, true}};

// Text that is never split across lines, and the marks that go under it.
struct Piece {
  std::string text, marks;

  void add(std::string_view more, bool is_wrong = false) {
    text += more;
    marks.append(more.size(), is_wrong ? '^' : ' ');
  }
};
using Pieces = std::vector<Piece>;

std::string lines_of(std::string_view caption, const Pieces& pieces) {
  std::string text;
  Piece line;
  const auto flush = [&] {
    text += line.text + "\n";
    if (const std::size_t last = line.marks.rfind('^'); last != std::string::npos)
      text += line.marks.substr(0, last + 1) + "\n";
    line = {};
  };
  line.add(fmt::format("    {:<{}}", caption, kMargin - 5));
  for (const Piece& piece : pieces) {
    if (line.text.size() > kMargin && line.text.size() + 1 + piece.text.size() > kColumns) {
      flush();
      line.add(std::string(kMargin + 1, ' '));
    }
    line.text += " " + piece.text;
    line.marks += " " + piece.marks;
  }
  flush();
  return text;
}

// "free head" is just "head" in the row of the free list.
std::string_view short_name(Field field) {
  const std::string_view name = name_of(field);
  return name.substr(name.rfind(' ') + 1);
}

// One row, in each scene that there is of it.
class RowText {
 public:
  RowText(const Picture& picture, std::size_t index, bool shows_values)
      : picture_(picture), index_(index), shows_values_(shows_values) {
    const bool is_wrong = picture.is_wrong(index);
    if (picture.before) lanes_.push_back({"before", &*picture.before});
    if (const std::optional<Interrupted>& met = picture.interrupted; met && is_wrong) {
      lanes_.push_back({"interrupt", &met->seen, !met->marks_outcome});
      if (met->outcome) lanes_.push_back({"outcome", &*met->outcome, met->marks_outcome});
      lanes_.insert(met->outcome ? lanes_.begin() + 1 : lanes_.end(), {"after", &*picture.found});
      return;
    }
    if (!is_wrong && (picture.before ? picture.before : picture.found)->rows[index].is_from_model()) {
      if (picture.expected) lanes_.push_back({"expected", &*picture.expected});
      return;
    }
    if (picture.expected && is_wrong) lanes_.push_back({"expected", &*picture.expected});
    if (picture.found) lanes_.push_back({is_wrong ? "found" : "after", &*picture.found, true});
    if (!is_wrong && lanes_.size() == 2 && is_unchanged()) lanes_ = {{"unchanged", &*picture.found}};
  }

  // With as many neighbours of the nodes that matter as fit.
  std::string text() {
    for (const Elision elision : kElisions) {
      elide(elision);
      if (std::all_of(lanes_.begin(), lanes_.end(), [&](const Lane& lane) { return fits(lane); })) break;
    }
    std::string text = "  " + row_of(lanes_.front()).title + "\n";
    for (const Lane& lane : lanes_) text += lines_of(lane.caption, pieces_of(lane));
    if (picture_.expected && !row_of(lanes_.back()).unreached.empty()) text += lines_of("", unreached());
    return text;
  }

 private:
  struct Lane {
    std::string_view caption;
    const Scene* scene;
    bool is_marked = false;
  };

  const SceneRow& row_of(const Lane& lane) const { return lane.scene->rows[index_]; }
  bool marks(const Lane& lane, Cell cell) const { return lane.is_marked && picture_.is_wrong(cell); }

  bool is_unchanged() const {
    const SceneRow& row = row_of(lanes_.front());
    const auto is_same = [&](auto slot) {
      return picture_.before->nodes[slot] == picture_.found->nodes[slot];
    };
    return row == row_of(lanes_.back()) && std::all_of(row.nodes.begin(), row.nodes.end(), is_same);
  }

  bool fits(const Lane& lane) const {
    std::size_t width = kMargin - 1;
    for (const Piece& piece : pieces_of(lane)) width += 1 + piece.text.size();
    return width <= kColumns;
  }

  // The step's own nodes, and those at both ends of the first wrong links.
  std::set<std::uint32_t> focus() const {
    std::set<std::uint32_t> slots(picture_.nodes.begin(), picture_.nodes.end());
    for (const Lane& lane : lanes_) {
      const SceneRow& row = row_of(lane);
      std::size_t left = kMostWrongCellsInFocus;
      for (std::size_t place = 0; place < row.nodes.size() && left > 0; ++place) {
        const std::vector<Shown>& fields = lane.scene->nodes[row.nodes[place]].fields;
        const auto is_wrong = [&](const Shown& shown) { return picture_.is_wrong(shown.cell); };
        if (!picture_.is_wrong(row.link_to(place)) && std::none_of(fields.begin(), fields.end(), is_wrong))
          continue;
        slots.insert(row.nodes[place]);
        for (const Shown& shown : fields) {
          if (is_wrong(shown)) slots.insert(shown.target);
        }
        --left;
      }
      if (!row.bad_end.empty()) slots.insert(row.end->target);
      if (!row.unreached.empty()) slots.insert(row.unreached.front());
    }
    return slots;
  }

  void elide(Elision elision) {
    const std::size_t reach = elision.reach;
    is_tight_ = elision.is_tight;
    const std::set<std::uint32_t> wanted = focus();
    kept_.clear();
    for (const Lane& lane : lanes_) {
      const std::vector<std::uint32_t>& nodes = row_of(lane).nodes;
      if (!nodes.empty() && !is_tight_) kept_.insert({nodes.front(), nodes.back()});
      if (reach == kShortRow && nodes.size() <= kShortRow) kept_.insert(nodes.begin(), nodes.end());
      for (std::size_t place = 0; place < nodes.size(); ++place) {
        if (!wanted.contains(nodes[place])) continue;
        kept_.insert(nodes.data() + place - std::min(place, reach),
                     nodes.data() + std::min(nodes.size(), place + reach + 1));
      }
    }
  }

  // "[5]", with the fields that matter: "[5 key=512 prev=3]".
  void add_node(Piece& piece, const Lane& lane, std::uint32_t slot, bool is_wrong) const {
    const SceneNode& node = lane.scene->nodes[slot];
    const SceneRow& row = row_of(lane);
    piece.add("[" + node.label, is_wrong);
    for (const Shown& shown : node.fields) {
      const Field field = shown.cell.field;
      const bool is_arrow = row.form == SceneRow::Form::linked && field == row.link;
      const bool is_telling =
          node.is_live && (field == Field::key || (field == Field::value && shows_values_));
      if (!is_telling && (is_arrow || !picture_.is_wrong(shown.cell))) continue;
      piece.add(" ", is_wrong);
      piece.add(fmt::format("{}={}", short_name(field), shown.text), is_wrong || marks(lane, shown.cell));
    }
    piece.add("]", is_wrong);
  }

  // A node is left out only together with a neighbour.
  bool is_in_gap(const SceneRow& row, std::size_t place) const {
    const auto is_spare = [&](std::size_t at) {
      return at < row.nodes.size() && !kept_.contains(row.nodes[at]);
    };
    return is_spare(place) && (is_spare(place - 1) || is_spare(place + 1));
  }

  Piece arrow_to(const Lane& lane, std::size_t place) const {
    const SceneRow& row = row_of(lane);
    Piece piece;
    if (row.form != SceneRow::Form::linked) return piece;
    if (place == 0 && find_cell(row.roots, row.first) == nullptr) return piece;
    const bool is_wrong = marks(lane, row.link_to(place));
    const bool is_by_gap = is_in_gap(row, place) || is_in_gap(row, place - 1);
    piece.add(place == 0 ? "head " : "", is_wrong);
    if (is_wrong || !is_tight_ || !is_by_gap) piece.add("-> ", is_wrong);
    return piece;
  }

  Piece end_of(const Lane& lane) const {
    const SceneRow& row = row_of(lane);
    Piece piece = arrow_to(lane, row.nodes.size());
    std::string text = row.end->text;
    if (row.end->target != kNoTarget)
      text = fmt::format("[{}] ({})", text, row.bad_end.empty() ? "the first" : row.bad_end);
    piece.add(text, marks(lane, row.end->cell));
    return piece;
  }

  Pieces wrong_nodes(const Lane& lane) const {
    Pieces pieces;
    for (const std::uint32_t slot : row_of(lane).nodes) {
      const std::vector<Shown>& fields = lane.scene->nodes[slot].fields;
      const auto is_wrong = [&](const Shown& shown) { return picture_.is_wrong(shown.cell); };
      if (kept_.contains(slot) && std::any_of(fields.begin(), fields.end(), is_wrong))
        add_node(pieces.emplace_back(), lane, slot, false);
    }
    return pieces;
  }

  Pieces pieces_of(const Lane& lane) const {
    const SceneRow& row = row_of(lane);
    Pieces pieces;
    // What was found is only what was read.
    const bool hides_nodes = lane.is_marked && row.is_from_model();
    if (hides_nodes) pieces = wrong_nodes(lane);
    for (std::size_t place = 0; !hides_nodes && place < row.nodes.size();) {
      Piece& piece = pieces.emplace_back(arrow_to(lane, place));
      std::size_t hidden = 0;
      while (is_in_gap(row, place + hidden)) ++hidden;
      if (hidden > 0) {
        piece.add(fmt::format("({} more)", with_commas(hidden)));
      } else {
        add_node(piece, lane, row.nodes[place],
                 row.form != SceneRow::Form::set && marks(lane, row.link_to(place)));
      }
      place += std::max<std::size_t>(hidden, 1);
    }
    if (row.end) pieces.push_back(end_of(lane));
    if (pieces.empty() && !hides_nodes && (row.kind != SceneRow::Kind::live || row.roots.empty()))
      pieces.emplace_back().add("empty");
    for (const Shown& root : row.roots) {
      if (row.form == SceneRow::Form::linked && root.cell == row.first) continue;
      Piece& piece = pieces.emplace_back();
      if (pieces.size() > 1) piece.add(" ");
      piece.add(fmt::format("{}={}", short_name(root.cell.field), root.text), marks(lane, root.cell));
    }
    return pieces;
  }

  Pieces unreached() const {
    const std::vector<std::uint32_t>& slots = row_of(lanes_.back()).unreached;
    Pieces pieces(1);
    pieces.back().add("not reached:");
    for (std::size_t place = 0; place < std::min(slots.size(), kMostUnreachedNamed); ++place)
      add_node(pieces.emplace_back(), lanes_.back(), slots[place], false);
    if (slots.size() > kMostUnreachedNamed)
      pieces.emplace_back().add(fmt::format("({} more)", with_commas(slots.size() - kMostUnreachedNamed)));
    return pieces;
  }

  const Picture& picture_;
  std::size_t index_;
  bool shows_values_;
  std::vector<Lane> lanes_;
  std::set<std::uint32_t> kept_;
  bool is_tight_ = false;
};

}  // namespace

std::string row_text(const Picture& picture, std::size_t index, bool shows_values) {
  return RowText(picture, index, shows_values).text();
}

std::string answer_text(const WrongAnswer& answer) {
  Pieces expected(1), found(1);
  expected[0].add(answer.expected);
  found[0].add(answer.found, true);
  if (!answer.remark.empty()) found[0].add(" (" + answer.remark + ")");
  return "  its answer\n" + lines_of("expected", expected) + lines_of("found", found);
}

}  // namespace listcheck::detail
