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
  bool is_met() {
    if (!reference_.free.just_released.empty()) place_released();
    subject_.observe(view_);
    if (view_.sparse | doubts_) [[unlikely]]
      return is_met_in_marked_chunks();
    return comparer_.all(blocks_, chunk_count_);
  }

  void taken(Slot slot) {
    if (keeps_free_order_) leave_free_order(slot);
    expect_live(slot);
  }

  void released(Slot slot) {
    expect_free(slot);
    if (keeps_free_order_) reference_.free.just_released.push_back(slot);
  }

  void entered(std::uint32_t list, std::uint32_t place) {
    join(list, place);
    join(list, place + 1);
    if (has_list_extras_) expect_list_extras(list, place);
  }

  void left(std::uint32_t list, std::uint32_t place) {
    join(list, place);
    if (has_list_extras_) expect_list_extras(list, place);
  }

  void value_changed(Slot slot) { expect(Field::value, slot, model_.pool()[slot].value); }

 private:
  // A field that is not compared has stride 0 and lies in a spare chunk, so that writing to it needs no
  // branch.
  struct Place {
    std::uint32_t offset = 0;
    std::uint32_t stride = 0;
    std::uint32_t width = 1;
  };
  struct alignas(kChunkBytes) Chunk {
    std::uint8_t bytes[kChunkBytes];
  };
  struct LinkFields {
    Field next, prev, head, tail;
  };

  const Place& place_of(Field field) const { return places_[static_cast<std::size_t>(field)]; }
  bool compares(Field field) const { return place_of(field).stride != 0; }

  [[gnu::always_inline]] void store(std::uint8_t* block, Field field, std::uint32_t index, Word word) {
    const Place& place = place_of(field);
    const std::uint32_t offset = place.offset + index * place.stride;
    store_cell(block + offset, place.width, word);
    if (view_.sparse) view_.mark(offset);
  }
  [[gnu::always_inline]] void expect(Field field, std::uint32_t index, Word word) {
    store(expected_, field, index, word);
  }
  [[gnu::always_inline]] void care(Field field, std::uint32_t index, bool on) {
    if (compares(field)) store(care_, field, index, on ? ~Word{0} : 0);
  }

  [[gnu::always_inline]] void care_for_live_fields(Slot slot, bool is_live) {
    care(Field::next, slot, is_live && has_lists_);
    care(Field::prev, slot, is_live && has_lists_);
    care(Field::value, slot, is_live);
    care(Field::key, slot, is_live);
    if (compares(Field::used)) expect(Field::used, slot, is_live);
    if (compares(Field::live_count)) expect(Field::live_count, 0, model_.pool().live());
  }

  void expect_live(Slot slot) {
    care_for_live_fields(slot, true);
    if (compares(Field::value)) expect(Field::value, slot, model_.pool()[slot].value);
    if (compares(Field::key)) expect(Field::key, slot, model_.pool()[slot].key);
  }

  void expect_free(Slot slot) { care_for_live_fields(slot, false); }

  // The two links across the gap before `place`, as if the sequence were linear.
  [[gnu::always_inline]] void join(const Sequence& nodes, std::uint32_t place, LinkFields fields,
                                   std::uint32_t root, Word null) {
    const bool has_left = place != 0;
    const bool has_right = place != nodes.size();
    const Slot left = nodes[std::ptrdiff_t{place} - 1];
    const Slot right = nodes[place];
    const Word left_handle = reference_.nodes.handle(left);
    const Word right_handle = reference_.nodes.handle(right);
    expect(has_left ? fields.next : fields.head, has_left ? left : root, has_right ? right_handle : null);
    expect(has_right ? fields.prev : fields.tail, has_right ? right : root, has_left ? left_handle : null);
  }

  [[gnu::always_inline]] void join(std::uint32_t list, std::uint32_t place) {
    join(model_.list(list), place, {Field::next, Field::prev, Field::head, Field::tail}, list,
         reference_.nodes.null(list));
  }

  void lay_out();
  void expect_list_extras(std::uint32_t list, std::uint32_t place);
  void join_free(std::uint32_t place);
  void expect_free_member(std::uint32_t place);
  void expect_free_extras();
  void enter_free_order(std::uint32_t place, Slot slot);
  void leave_free_order(Slot slot);
  void place_released();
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
  Comparison blocks_{};
  Comparer comparer_;

  bool has_lists_;
  bool has_list_extras_;
  bool keeps_free_order_;
  bool doubts_ = false;  // one of the next two is set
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
