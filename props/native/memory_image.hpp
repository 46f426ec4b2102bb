#pragma once

#include "props/native/field_sources.hpp"
#include "props/native/lines.hpp"

namespace listcheck::detail {

// The lines of memory that hold a small subject's cells, where all are plain. What is expected can then be
// laid out like the subject itself, and be compared with it in place.
class MemoryImage {
 public:
  // Nothing unless the subject suits.
  static std::optional<MemoryImage> of(const SubjectSpec& subject, const FieldSources& sources);

  std::uint32_t line_count() const { return line_count_; }
  // Those of the lines that hold cells.
  std::span<const LineRun> runs() const { return runs_; }
  // Of its first cell, in bytes.
  std::uint32_t offset_of(const FieldSource& source) const;

  bool agrees(const Line* expected, const Line* care) const { return agree_(runs_, expected, care); }

 private:
  void add_spans(std::span<const FieldSource> sources);
  bool add_runs(std::span<const FieldSource> sources);

  std::vector<LineRun> spans_;  // from a source's first line to its last
  std::vector<LineRun> runs_;
  std::uint32_t line_count_ = 0;
  decltype(LineKernels::agree) agree_ = line_kernels().agree;
};

}  // namespace listcheck::detail
