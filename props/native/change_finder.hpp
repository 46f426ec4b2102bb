#pragma once

#include "props/native/field_sources.hpp"
#include "props/native/lines.hpp"

namespace listcheck::detail {

// Keeps a view of a native subject up to date by reading only the cells whose bytes have changed. It finds
// those by comparing memory with a copy: all of it, or what the write log names.
class ChangeFinder {
 public:
  ChangeFinder(Subject& subject, FieldSources& sources, bool may_use_log);
  ChangeFinder(const ChangeFinder&) = delete;
  ~ChangeFinder();

  // For the fields that have sources. Nothing logs a reset.
  void refresh(View& view, bool is_after_reset);
  // Finds any write that the log has missed, and then stops using it.
  void audit(View& view);

  // Whether the write log would save time on a subject with these sources.
  static bool gains_by_log(const FieldSources& sources);

 private:
  // Sources that lie among each other, as the members of an array of structs do.
  struct Array {
    struct Byte {
      EnumSet<Field> fields;   // that read it
      std::uint32_t run = 1;  // bytes from here on that the same fields read
    };

    PointerPath path;
    std::uint32_t first = 0, count = 0, stride = 0;
    std::uint32_t used = 0;    // bytes at the start of a record that hold its cells
    std::vector<Byte> record;  // that many
    std::uintptr_t start = 0, end = 0;
    std::vector<Line> copy;  // from the line of `start`
  };

  void add_to_an_array(const FieldSource& source);
  bool has_moved() const;
  void read_all(View& view);
  void follow_log(View& view);
  // Each of these says whether any of an array's bytes had changed.
  bool compare_all(View& view);
  bool compare(Array& array, std::uintptr_t from, std::uintptr_t to, View& view);
  bool read_changes(Array& array, const Line* line, View& view);
  bool has_new_edges();
  void claim_log();
  void release_log();

  Subject& subject_;
  FieldSources& sources_;
  std::vector<Array> arrays_;
  decltype(LineKernels::find_difference) find_difference_ = line_kernels().find_difference;
  bool is_on_heap_ = false;

  bool uses_log_;
  std::uint32_t steps_between_audits_ = 0;
  std::uint32_t audits_ = 0;
  std::uint32_t steps_to_audit_ = 0;
  std::vector<Line> known_edges_;
};

}  // namespace listcheck::detail
