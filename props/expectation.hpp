#pragma once

#include <vector>

#include "props/compare.hpp"
#include "props/narrow_links.hpp"
#include "props/reference.hpp"

namespace listcheck::detail {

// The fast path: what every described cell should hold, laid out like the view. A Deriver keeps it up to
// date. A match means that Walk would find nothing. A mismatch means only that Walk must decide.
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
    if (is_sparse_) return is_met_in_marked_chunks();
    return matcher_(subject_, view_) && is_conclusive();
  }
  // Whether every cell is one byte, and all are compared at each step.
  bool is_bytewise() const { return is_bytewise_; }

 private:
  template <bool>
  friend class Deriver;

  // A field that is not compared has stride 0 and lies in spare chunks, so that writing to it needs no
  // branch.
  struct Place {
    std::uint32_t offset = 0;
    std::uint32_t stride = 0;
    std::uint32_t width = 1;
    std::uint8_t* expected = nullptr;  // at that offset
    std::uint8_t* care = nullptr;
  };
  struct alignas(kChunkBytes) Chunk {
    std::uint8_t bytes[kChunkBytes];
  };

  [[gnu::always_inline]] bool is_conclusive() const {
    return !lost_track_ && !narrow_links_.may_mislead(reference_.model.pool());
  }
  bool is_compared(Field field) const;
  std::uint32_t chunks_of(Field field) const;
  void lay_out();
  bool is_met_in_marked_chunks();

  Subject& subject_;
  const SubjectSpec& spec_;
  Reference& reference_;

  View view_;
  Matcher matcher_ = nullptr;
  std::array<Place, kFieldCount> places_;
  std::uint8_t* expected_ = nullptr;
  std::uint8_t* care_ = nullptr;
  std::uint32_t chunk_count_ = 0;  // in a block, without the spare ones
  Comparison blocks_{};

  bool is_sparse_ = false;  // the subject is observed into the view, and only what changed is compared
  bool is_bytewise_ = false;
  bool has_list_extras_;
  bool keeps_free_order_;
  bool all_changed_ = false;
  bool lost_track_ = false;  // of the free order
  NarrowLinks narrow_links_;

  std::vector<Chunk> storage_;              // three blocks: found, expected, care
  std::vector<std::uint32_t> kept_chunks_;  // of expected and care, those that hold cells
  std::vector<Chunk> start_;                // what they held at the start
  FreeOrder free_at_start_;
  std::vector<std::uint8_t> is_marked_;
  std::vector<std::uint32_t> marked_;
  std::vector<bool> is_unplaced_;
};

}  // namespace listcheck::detail
