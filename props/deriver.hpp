#pragma once

#include "props/expectation.hpp"

namespace listcheck::detail {

// How a model shows in links, roots, counts and free lists: writes into an Expectation what the reference
// implies. `kCells` is that of the expectation, or `any`, which costs each store some tests.
template <CellWidths kCells = CellWidths::any>
class Deriver {
 public:
  // `reference` is the expectation's own. Given it, the compiler can tell that it is the model being edited.
  Deriver(Expectation& expectation, Reference& reference)
      : expectation_(expectation), reference_(reference) {}

  // A step is `begin_step`, each of its changes, and `end_step`. `may_read` lets it look where freed nodes
  // went.
  [[gnu::always_inline]] void begin_step() { reference_.free.just_released.clear(); }
  [[gnu::always_inline]] void end_step(bool may_read) {
    const FreeOrder& free = reference_.free;
    if (free.just_released.empty() || !may_read) return;
    if (free.just_released.size() == 1) return place_released(free.just_released.front());
    copy().place_several(are_released_last() ? free.nodes.size() : 0);
  }

  // Only the cells around the change.
  [[gnu::always_inline]] void operator()(const Change& change) {
    switch (change.kind) {
      case Change::Kind::taken: taken(change.slot); break;
      case Change::Kind::released: released(change.slot); break;
      case Change::Kind::revalued:
        expect(Field::value, change.slot, model().pool()[change.slot].value);
        break;
      case Change::Kind::entered: entered(change); break;
      case Change::Kind::left: left(change); break;
      case Change::Kind::reordered: copy().derive_list(change.list, change.length); break;
    }
  }

  // Into cleared blocks.
  void derive_everything();

 private:
  template <CellWidths>
  friend class Deriver;

  [[gnu::always_inline]] void taken(Slot slot) {
    // One that the same step dropped has never been free.
    std::vector<Slot>& just_released = reference_.free.just_released;
    if (expectation_.keeps_free_order_ && (just_released.empty() || std::erase(just_released, slot) == 0))
      leave_free_order(slot);
    // Last, since a free node's link may have the bytes of a live one's value.
    expect_live(slot, model().pool()[slot]);
  }

  [[gnu::always_inline]] void released(Slot slot) {
    care_for_live_fields(slot, false);
    if (expectation_.keeps_free_order_) reference_.free.just_released.push_back(slot);
  }

  [[gnu::always_inline]] void entered(const Change& change) {
    expect_member(change.list, neighbours(change), change.slot);
    if (expectation_.has_list_extras_)
      copy().expect_list_extras(change.list, change.place, change.length + 1U);
  }

  [[gnu::always_inline]] void left(const Change& change) {
    join(neighbours(change), std::nullopt, kListLinks, change.list, nodes().null(change.list));
    if (expectation_.has_list_extras_)
      copy().expect_list_extras(change.list, change.place, change.length + 1U);
  }

  [[gnu::always_inline]] void place_released(Slot slot) {
    are_released_last() ? enter_free_order(reference_.free.nodes.size(), slot) : enter_free_order(0, slot);
  }

  // The guess is that freed nodes stand together at one end of the free order.
  [[gnu::always_inline]] bool are_released_last() const {
    const Reuse reuse = spec().reuse;
    return reuse != Reuse::any ? reference_.free.returns_to_back(reuse)
                               : is_stack() || copy().has_kept_head();
  }

  enum class Block : std::uint8_t { expected, care };
  struct LinkFields {
    Field next, prev, head, tail;
  };
  // What lies on either side of a node, or of a gap. Where there is nothing, the slot is any.
  struct Neighbours {
    bool has_left, has_right;
    std::uint32_t left, right;
  };
  static Neighbours neighbours(const Change& change) {
    return {change.place != 0, change.place != change.length, change.before, change.after};
  }
  static Neighbours neighbours(const Sequence& members, std::uint32_t first, std::uint32_t end) {
    return {first != 0, end != members.size(), members[std::ptrdiff_t{first} - 1], members[end]};
  }

  static constexpr LinkFields kListLinks{Field::next, Field::prev, Field::head, Field::tail};

  const SubjectSpec& spec() const { return expectation_.spec_; }
  const Model& model() const { return reference_.model; }
  const NodeIndex& nodes() const { return reference_.nodes; }
  bool is_stack() const { return spec().free == FreeKind::stack; }
  const Expectation::Place& place_of(Field field) const {
    return expectation_.places_[static_cast<std::size_t>(field)];
  }
  bool compares(Field field) const { return kCells == CellWidths::bytes || place_of(field).stride != 0; }

  // `kWidth` is the cell's, if that is known.
  template <std::uint32_t kWidth>
  [[gnu::always_inline]] void store(Block block, Field field, std::uint32_t index, Word word) {
    const Expectation::Place& place = place_of(field);
    std::uint8_t* const cells = block == Block::care ? place.care : place.expected;
    if constexpr (kCells == CellWidths::bytes) {
      cells[index] = static_cast<std::uint8_t>(word);
    } else {
      const std::uint32_t offset = index * place.stride;
      if (is_sparse_) expectation_.view_.mark(place.offset + offset);
      store_cell(cells + offset, kWidth != 0 ? kWidth : place.width, word);
    }
  }
  [[gnu::always_inline]] void expect(Field field, std::uint32_t index, Word word) {
    if (compares(field)) store<0>(Block::expected, field, index, word);
  }
  [[gnu::always_inline]] void care(Field field, std::uint32_t index, bool on) {
    if (compares(field)) store<0>(Block::care, field, index, on ? ~Word{0} : 0);
  }
  // The same for a field that holds handles.
  [[gnu::always_inline]] void expect_link(Field field, std::uint32_t index, Word handle) {
    store<static_cast<std::uint32_t>(kCells)>(Block::expected, field, index, handle);
  }
  [[gnu::always_inline]] void care_for_link(Field field, std::uint32_t index, bool on) {
    store<static_cast<std::uint32_t>(kCells)>(Block::care, field, index, on ? ~Word{0} : 0);
  }

  // A node's links begin to matter when it enters a list.
  [[gnu::always_inline]] void care_for_live_fields(Slot slot, bool is_live) {
    if (!is_live) {
      care_for_link(Field::next, slot, false);
      care_for_link(Field::prev, slot, false);
    }
    care(Field::value, slot, is_live);
    care(Field::key, slot, is_live);
    expect(Field::used, slot, is_live);
    expect(Field::live_count, 0, model().pool().live());
  }

  [[gnu::always_inline]] void expect_live(Slot slot, Pool::Contents contents) {
    care_for_live_fields(slot, true);
    expect(Field::value, slot, contents.value);
    expect(Field::key, slot, contents.key);
  }

  // Whether a node has a neighbour is a coin toss, which a branch would often lose.
  template <class T>
  [[gnu::always_inline]] static T choose(bool condition, T chosen, T otherwise) {
    return otherwise ^ ((chosen ^ otherwise) & (T{0} - T{condition}));
  }

  // The two links that lead inward, as if the sequence were linear: to `middle`, or else to each other. Gives
  // the handles on either side.
  [[gnu::always_inline]] std::pair<Word, Word> join(Neighbours around, std::optional<Slot> middle,
                                                    LinkFields fields, std::uint32_t root, Word null) {
    const auto [has_left, has_right, left, right] = around;
    const Word left_handle = choose(has_left, nodes().handle(left), null);
    const Word right_handle = choose(has_right, nodes().handle(right), null);
    expect_link(has_left ? fields.next : fields.head, choose(has_left, left, root),
                middle ? nodes().handle(*middle) : right_handle);
    expect_link(has_right ? fields.prev : fields.tail, choose(has_right, right, root),
                middle ? nodes().handle(*middle) : left_handle);
    return {left_handle, right_handle};
  }

  [[gnu::always_inline]] void expect_member(std::uint32_t list, Neighbours around, Slot slot) {
    const auto [left, right] = join(around, slot, kListLinks, list, nodes().null(list));
    care_for_link(Field::next, slot, true);
    care_for_link(Field::prev, slot, true);
    expect_link(Field::prev, slot, left);
    expect_link(Field::next, slot, right);
  }

  [[gnu::always_inline]] std::pair<Word, Word> join_free(std::uint32_t place, std::optional<Slot> middle) {
    const LinkFields fields{spec().free_link(), Field::free_prev, Field::free_head, Field::free_tail};
    return join(neighbours(reference_.free.nodes, place, place + (middle ? 1 : 0)), middle, fields, 0,
                reference_.free.null);
  }

  [[gnu::always_inline]] void expect_free_member(std::uint32_t place, Slot slot) {
    if (is_stack()) {
      expect_link(Field::free_entry, place, nodes().handle(slot));
      care_for_link(Field::free_entry, place, true);
      return;
    }
    const Field link = spec().free_link();
    const auto [left, right] = join_free(place, slot);
    care_for_link(link, slot, true);
    care_for_link(Field::free_prev, slot, true);
    expect_link(link, slot, right);
    expect_link(Field::free_prev, slot, left);
  }

  [[gnu::always_inline]] void expect_free_extras() {
    expect(Field::free_size, 0, reference_.free.nodes.size());
    if (spec().allow_stale_tail) care(Field::free_tail, 0, !reference_.free.nodes.empty());
  }

  [[gnu::always_inline]] void enter_free_order(std::uint32_t place, Slot slot) {
    Sequence& members = reference_.free.nodes;
    const bool is_last = place == members.size();
    members.insert(place, slot);
    expect_free_member(place, slot);
    if (!is_last && is_stack()) copy().expect_free_members_from(place + 1);
    expect_free_extras();
  }

  [[gnu::always_inline]] void leave_free_order(Slot slot) {
    Sequence& members = reference_.free.nodes;
    std::uint32_t place = members.size() - 1;
    if (members.back() == slot) {
      members.pop_back();
    } else {
      place = members.front() == slot ? 0 : members.place_of(slot);
      members.erase(place);
      if (is_stack()) copy().expect_free_members_from(place);
    }
    if (is_stack()) {
      care_for_link(Field::free_entry, members.size(), false);
    } else {
      care_for_link(spec().free_link(), slot, false);
      care_for_link(Field::free_prev, slot, false);
      join_free(place, std::nullopt);
    }
    expect_free_extras();
  }

  // What is not inlined is called on a copy, or the deriver would have to live in memory.
  [[gnu::always_inline]] Deriver<> copy() const { return {expectation_, reference_}; }
  void derive_list(std::uint32_t list, std::uint32_t old_length);
  void expect_list_extras(std::uint32_t list, std::uint32_t place, std::uint32_t longest);
  void expect_free_members_from(std::uint32_t place);
  bool has_kept_head() const;
  void place_several(std::uint32_t place);

  Expectation& expectation_;
  Reference& reference_;
  const bool is_sparse_ = expectation_.is_sparse_;
};

template <>
void Deriver<>::derive_everything();
template <>
void Deriver<>::derive_list(std::uint32_t list, std::uint32_t old_length);
template <>
void Deriver<>::expect_list_extras(std::uint32_t list, std::uint32_t place, std::uint32_t longest);
template <>
void Deriver<>::expect_free_members_from(std::uint32_t place);
template <>
bool Deriver<>::has_kept_head() const;
template <>
void Deriver<>::place_several(std::uint32_t place);

}  // namespace listcheck::detail
