#pragma once

#include <vector>

#include "props/compare.hpp"
#include "props/narrow_links.hpp"
#include "props/native/change_finder.hpp"
#include "props/native/memory_image.hpp"
#include "props/reading.hpp"
#include "props/reference.hpp"

namespace listcheck::detail {

// The fast path: what every described cell should hold, and which cells matter. A Deriver keeps it up to
// date. A match means that Walk would find nothing. A mismatch means only that Walk must decide.
//
// It is laid out like the subject's own memory where there is a MemoryImage, and otherwise like a View.
class Expectation {
 public:
  Expectation(Subject& subject, Reference& reference, Reading reading);
  Expectation(const Expectation&) = delete;
  Expectation& operator=(const Expectation&) = delete;

  // Derives everything anew.
  void rebuild();
  void save_start();
  void restore_start();

  // Reads the subject, and compares.
  bool is_met() { return (image_ ? image_->agrees(expected(), care()) : is_met_in_view()) && is_conclusive(); }
  // Whether it is an image in which each field is an array of bytes.
  bool is_bytewise() const { return is_bytewise_; }

  // Null unless the subject is read by its FieldSources.
  FieldSources* sources() const { return image_ || finder_ ? sources_ : nullptr; }
  // Between traces. Says whether new doubts have made it start afresh, and so need a rebuild.
  bool heed_doubts();
  // After a rebuild from a state that Walk has passed.
  void doubt_unless_met();
  // Like is_met, but whatever the write log says.
  bool is_met_on_audit();

 private:
  template <bool>
  friend class Deriver;

  // A field that is not compared has stride 0 and lies in spare lines, so that writing to it needs no branch.
  struct Place {
    std::uint32_t offset = 0;
    std::uint32_t stride = 0;
    std::uint32_t width = 1;
    std::uint8_t* expected = nullptr;  // at that offset
    std::uint8_t* care = nullptr;
  };

  const Line* expected() const { return reinterpret_cast<const Line*>(expected_); }
  const Line* care() const { return reinterpret_cast<const Line*>(care_); }
  [[gnu::always_inline]] bool is_conclusive() const {
    return !lost_track_ && !narrow_links_.may_mislead(reference_.model.pool());
  }
  bool is_compared(Field field) const;
  void choose_reader();
  void lay_out();
  Place place_of(Field field, std::uint32_t index) const;
  void for_each_run(auto visit);
  bool is_met_in_view();

  Subject& subject_;
  const SubjectSpec& spec_;
  Reference& reference_;
  Reading reading_;
  FieldSources* sources_;
  EnumSet<Doubt> heeded_;

  std::optional<MemoryImage> image_;
  std::optional<ChangeFinder> finder_;
  View view_;  // unused with an image
  std::array<Place, kFieldCount> places_;
  std::uint8_t* expected_ = nullptr;
  std::uint8_t* care_ = nullptr;
  std::uint32_t line_count_ = 0;  // in a block, without the spare ones

  bool is_bytewise_ = false;
  bool has_list_extras_;
  bool keeps_free_order_;
  bool all_changed_ = false;
  bool lost_track_ = false;  // of the free order
  NarrowLinks narrow_links_;

  std::vector<Line> storage_;  // three blocks: expected, care, and the view's
  std::vector<LineRun> runs_;  // the lines of a block that hold cells
  std::vector<Line> start_;    // what they held at the start
  FreeOrder free_at_start_;
  std::vector<std::uint8_t> is_marked_;
  std::vector<std::uint32_t> marked_;
  std::vector<bool> is_unplaced_;
};

}  // namespace listcheck::detail
