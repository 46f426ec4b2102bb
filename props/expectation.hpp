#pragma once

#include <vector>

#include "props/narrow_links.hpp"
#include "props/native/cell_reader.hpp"
#include "props/native/change_finder.hpp"
#include "props/reading.hpp"
#include "props/reference.hpp"

namespace listcheck::detail {

// What an Expectation's cells have in common. Each number is the width of all that hold handles.
enum class CellWidths : std::uint32_t {
  any = 0,
  bytes = 1,  // every field is an array of bytes, and all are compared at each step
  links_of_4 = 4,
  links_of_8 = 8,
};

// The fast path: what every described cell should hold, and which cells matter. A Deriver keeps it up to
// date. A match means that Walk would find nothing. A mismatch means only that Walk must decide.
//
// Where a subject's fields fit a MemoryImage it is laid out like that, and otherwise like a View.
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
  bool is_met() { return (is_in_place_ ? agrees_everywhere() : is_met_by_reading()) && is_conclusive(); }
  CellWidths widths() const { return widths_; }

  // Null unless the subject is read by its FieldSources.
  FieldSources* sources() const { return is_image_ || cell_reader_ ? sources_ : nullptr; }
  // Between traces. Says whether new doubts have made it start afresh, and so need a rebuild.
  bool heed_doubts();
  // After a rebuild from a state that Walk has passed.
  void doubt_unless_met();
  // Like is_met, but whatever the write log says.
  bool is_met_on_audit();

 private:
  template <CellWidths>
  friend class Deriver;

  // A field that is not compared has stride 0 and lies in spare lines of `expected`, so that writing to it
  // needs no branch.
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
  CellWidths find_widths() const;
  void lay_out();
  Place place_of(Field field, std::uint32_t index) const;
  void for_each_run(auto visit);
  bool is_met_by_reading();
  void find_changes();
  void take(std::span<const LineChange> changes);
  bool agrees_where_marked() const;
  [[gnu::always_inline]] bool agrees_everywhere() const {
    for (const LineRun& run : runs_) {
      if (!kernels_.agree(run.first, expected() + run.place, care() + run.place, run.count)) return false;
    }
    return true;
  }

  Subject& subject_;
  const SubjectSpec& spec_;
  Reference& reference_;
  Reading reading_;
  FieldSources* sources_;
  EnumSet<Doubt> heeded_;

  const LineKernels kernels_ = line_kernels().front();
  std::array<Place, kFieldCount> places_;
  std::uint8_t* expected_ = nullptr;
  std::uint8_t* care_ = nullptr;
  std::vector<LineRun> runs_;  // the lines that hold cells: the subject's own in an image, or else the view's

  bool is_image_ = false;
  bool is_in_place_ = false;  // an image that is compared whole with the subject's memory
  bool is_sparse_ = false;    // only the marked lines are compared
  CellWidths widths_ = CellWidths::any;
  bool has_list_extras_;
  bool keeps_free_order_;
  bool all_changed_ = false;
  bool is_after_reset_ = false;
  bool lost_track_ = false;  // of the free order
  NarrowLinks narrow_links_;

  MemoryImage image_;
  std::optional<ChangeFinder> finder_;
  std::optional<CellReader> cell_reader_;
  View view_;  // of an image, only the marks

  std::vector<Line> storage_;  // three blocks: expected, care, and the view's
  std::vector<Line> start_;    // what the runs of the first two held at the start
  FreeOrder free_at_start_;
  std::vector<bool> is_unplaced_;
};

}  // namespace listcheck::detail
