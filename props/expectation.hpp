#pragma once

#include <vector>

#include "props/compare.hpp"
#include "props/reference.hpp"

namespace listcheck::detail {

// The fast path: what every described cell should hold, derived from the reference and laid out like the
// view. It watches the model, and derives again only the cells around each edit. A match means that Walk
// would find nothing. A mismatch means only that Walk must decide.
class Expectation {
 public:
  Expectation(Subject& subject, Reference& reference, bool careful);
  Expectation(const Expectation&) = delete;
  Expectation& operator=(const Expectation&) = delete;

  // Derives everything anew.
  void rebuild();
  void save_start();
  void restore_start();

  // Reads the subject, and compares.
  [[gnu::always_inline]] bool is_met() {
    if (!reference_.free.just_released.empty()) place_released();
    if (is_sparse_) return is_met_in_marked_chunks();
    return subject_.matches(view_) && !lost_track_;
  }

  // Whether every cell is a byte and all are compared at each step, so that Watch<true> may be used.
  bool is_bytewise() const { return is_bytewise_; }

  // What the model tells of its edits.
  template <bool kBytewise>
  struct Watch {
    [[gnu::always_inline]] void taken(Slot slot) {
      if (self.keeps_free_order_) self.leave_free_order<kBytewise>(slot);
      self.expect_live<kBytewise>(slot);
    }

    [[gnu::always_inline]] void released(Slot slot) {
      self.care_for_live_fields<kBytewise>(slot, false);
      if (self.keeps_free_order_) self.reference_.free.just_released.push_back(slot);
    }

    [[gnu::always_inline]] void entered(std::uint32_t list, std::uint32_t place) {
      self.join_around<kBytewise>(list, place);
      if (self.has_list_extras_) self.expect_list_extras(list, place);
    }

    [[gnu::always_inline]] void left(std::uint32_t list, std::uint32_t place) {
      self.join<kBytewise>(list, place);
      if (self.has_list_extras_) self.expect_list_extras(list, place);
    }

    Expectation& self;
  };

  void value_changed(Slot slot) { expect(Field::value, slot, model_.pool()[slot].value); }

 private:
  // A field that is not compared has stride 0 and lies in spare chunks, so that writing to it needs no
  // branch.
  struct Place {
    std::uint32_t offset = 0;
    std::uint32_t stride = 0;
    std::uint32_t width = 1;
  };
  // A store of a plain byte may alias anything, so the compiler would load every pointer again after each.
  enum class Byte : std::uint8_t {};
  struct alignas(kChunkBytes) Chunk {
    Byte bytes[kChunkBytes];
  };
  struct LinkFields {
    Field next, prev, head, tail;
  };

  const Place& place_of(Field field) const { return places_[static_cast<std::size_t>(field)]; }
  bool compares(Field field) const { return place_of(field).stride != 0; }

  template <bool kBytewise>
  [[gnu::always_inline]] void store(std::uint8_t* block, const Place& place, std::uint32_t index, Word word) {
    if constexpr (kBytewise) {
      reinterpret_cast<Byte*>(block)[std::size_t{place.offset} + index] = static_cast<Byte>(word);
    } else {
      const std::uint32_t offset = place.offset + index * place.stride;
      store_cell(block + offset, place.width, word);
      if (is_sparse_) view_.mark(offset);
    }
  }
  template <bool kBytewise = false>
  [[gnu::always_inline]] void expect(Field field, std::uint32_t index, Word word) {
    if (kBytewise || compares(field)) store<kBytewise>(expected_, place_of(field), index, word);
  }
  template <bool kBytewise = false>
  [[gnu::always_inline]] void care(Field field, std::uint32_t index, bool on) {
    if (kBytewise || compares(field)) store<kBytewise>(care_, place_of(field), index, on ? ~Word{0} : 0);
  }

  template <bool kBytewise = false>
  [[gnu::always_inline]] void care_for_live_fields(Slot slot, bool is_live) {
    const bool is_linked = is_live && has_lists_;
    care<kBytewise>(Field::next, slot, is_linked);
    care<kBytewise>(Field::prev, slot, is_linked);
    care<kBytewise>(Field::value, slot, is_live);
    care<kBytewise>(Field::key, slot, is_live);
    expect<kBytewise>(Field::used, slot, is_live);
    expect<kBytewise>(Field::live_count, 0, model_.pool().live());
  }

  template <bool kBytewise = false>
  [[gnu::always_inline]] void expect_live(Slot slot) {
    const Pool::Contents contents = model_.pool()[slot];
    care_for_live_fields<kBytewise>(slot, true);
    expect<kBytewise>(Field::value, slot, contents.value);
    expect<kBytewise>(Field::key, slot, contents.key);
  }

  // Whether a node has a neighbour is a coin toss, which a branch would often lose.
  template <class T>
  [[gnu::always_inline]] static T choose(bool condition, T chosen, T otherwise) {
    return otherwise ^ ((chosen ^ otherwise) & (T{0} - T{condition}));
  }

  // The two links that lead into the stretch from `place` to `end`, which is empty or one node, as if the
  // sequence were linear. Gives the handles on either side of it.
  template <bool kBytewise>
  [[gnu::always_inline]] std::pair<Word, Word> join(const Sequence& nodes, std::uint32_t place,
                                                    std::uint32_t end, LinkFields fields, std::uint32_t root,
                                                    Word null) {
    const bool has_left = place != 0;
    const bool has_right = end != nodes.size();
    const std::uint32_t left = nodes[std::ptrdiff_t{place} - 1];
    const std::uint32_t right = nodes[end];
    const Word left_handle = choose(has_left, reference_.nodes.handle(left), null);
    const Word right_handle = choose(has_right, reference_.nodes.handle(right), null);
    const Word middle = reference_.nodes.handle(nodes[place]);
    store<kBytewise>(expected_, place_of(has_left ? fields.next : fields.head), choose(has_left, left, root),
                     end != place ? middle : right_handle);
    store<kBytewise>(expected_, place_of(has_right ? fields.prev : fields.tail),
                     choose(has_right, right, root), end != place ? middle : left_handle);
    return {left_handle, right_handle};
  }

  static constexpr LinkFields kListLinks{Field::next, Field::prev, Field::head, Field::tail};

  template <bool kBytewise = false>
  [[gnu::always_inline]] void join(std::uint32_t list, std::uint32_t place) {
    join<kBytewise>(model_.list(list), place, place, kListLinks, list, reference_.nodes.null(list));
  }

  template <bool kBytewise>
  [[gnu::always_inline]] void join_around(std::uint32_t list, std::uint32_t place) {
    const Sequence& nodes = model_.list(list);
    const Slot slot = nodes[place];
    const auto [left, right] =
        join<kBytewise>(nodes, place, place + 1, kListLinks, list, reference_.nodes.null(list));
    expect<kBytewise>(Field::prev, slot, left);
    expect<kBytewise>(Field::next, slot, right);
  }

  void lay_out();
  void expect_list_extras(std::uint32_t list, std::uint32_t place);
  template <bool kBytewise = false>
  void join_free(std::uint32_t place);
  template <bool kBytewise = false>
  void expect_free_member(std::uint32_t place);
  template <bool kBytewise = false>
  void expect_free_extras();
  template <bool kBytewise = false>
  void enter_free_order(std::uint32_t place, Slot slot);
  template <bool kBytewise>
  void leave_free_order(Slot slot);
  void place_released();
  void place_several(std::uint32_t place);
  bool is_met_in_marked_chunks();

  Subject& subject_;
  const Description& description_;
  Reference& reference_;
  const Model& model_;

  View view_;
  std::array<Place, kFieldCount> places_;
  std::uint8_t* expected_ = nullptr;
  std::uint8_t* care_ = nullptr;
  std::uint32_t chunk_count_ = 0;
  std::uint32_t block_chunks_ = 0;  // with the spare ones
  Comparison blocks_{};
  Comparer comparer_;

  bool is_sparse_ = false;  // the subject is observed into the view, and only what changed is compared
  bool is_bytewise_ = false;
  bool has_lists_;
  bool has_list_extras_;
  bool keeps_free_order_;
  bool all_changed_ = false;
  bool lost_track_ = false;  // of the free order

  std::vector<Chunk> storage_;  // found, expected, care
  std::vector<Chunk> start_;
  FreeOrder free_at_start_;
  std::vector<std::uint8_t> is_marked_;
  std::vector<std::uint32_t> marked_;
  std::vector<bool> is_unplaced_;
};

}  // namespace listcheck::detail
