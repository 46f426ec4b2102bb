// A structure at one moment, as the terminal and the HTML page draw it.
#pragma once

#include "props/checker.hpp"

namespace listcheck::detail {

inline constexpr std::uint32_t kNoTarget = ~std::uint32_t{0};

// What one cell holds.
struct Shown {
  Cell cell;
  std::string text;                  // "5", "null", "$12 (no node)"
  std::uint32_t target = kNoTarget;  // the slot that a link names

  bool operator==(const Shown&) const = default;
};

struct SceneNode {
  std::string label;
  bool is_live = false;
  std::vector<Shown> fields;

  bool operator==(const SceneNode&) const = default;
};

// A list, a bucket, or the live, free or reserved nodes.
struct SceneRow {
  enum class Kind : std::uint8_t { list, live, free, reserved };
  enum class Form : std::uint8_t { linked, array, set };

  Kind kind = Kind::list;
  Form form = Form::set;
  std::string title;
  Cell first;                // the cell that names the first node
  Field link = Field::next;  // the field that names each later one, in a linked row

  std::vector<Shown> roots;              // head, tail and size, where they are described
  std::vector<std::uint32_t> nodes;      // as they are met
  std::optional<Shown> end;              // the link after the last of them; an array has none if it ends well
  std::string bad_end;                   // why that link may not be followed, if so
  std::vector<std::uint32_t> unreached;  // nodes that belong here

  // Whether `nodes` are the model's, because the subject has no links to read. Roots and fields are still
  // read.
  bool is_from_model() const { return form == Form::set && kind != Kind::reserved; }
  // The cell that names the node at `place`.
  Cell link_to(std::size_t place) const {
    if (form == Form::array) return {first.field, static_cast<std::uint32_t>(first.index + place)};
    return place == 0 ? first : Cell{link, nodes[place - 1]};
  }
  bool operator==(const SceneRow&) const = default;
};

// Every scene of a subject has the same rows. The lists come first.
struct Scene {
  std::vector<SceneNode> nodes;  // by slot, then the reserved ones
  std::vector<SceneRow> rows;
};

// Read through the subject's own links. No free node is read that a check would not read.
Scene found_scene(Checker& checker);

// As a handler would find it, where the model does not say which nodes are live: every link is followed.
Scene scene_under_interrupt(Subject& stand_in, const Reference& reference);

// Derived from the model. Where an order is the subject's to choose, it follows `found`.
Scene expected_scene(Checker& checker, const Scene& found);

// Null if the scene does not show it.
const Shown* find_cell(std::span<const Shown> cells, Cell cell);

}  // namespace listcheck::detail
