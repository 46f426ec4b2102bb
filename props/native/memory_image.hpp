#pragma once

#include "props/native/field_sources.hpp"
#include "props/native/lines.hpp"

namespace listcheck::detail {

// Numbers the lines of memory that a subject's sources lie in just now, so that a block of our own can be
// laid out like the subject itself.
class MemoryImage {
 public:
  // From the first byte of some sources to the last.
  struct Span {
    std::uintptr_t start = 0, end = 0;
    std::uint32_t place = 0;  // of the line of `start`

    std::uint32_t place_of(const Line* line) const {
      return place + static_cast<std::uint32_t>(line - line_of(start));
    }
  };

  MemoryImage() = default;
  explicit MemoryImage(std::span<const FieldSource> sources);

  std::uint32_t line_count() const { return line_count_; }
  // By rising address.
  std::span<const Span> spans() const { return spans_; }
  // The lines that hold cells, which in large nodes are few.
  std::span<const LineRun> runs() const { return runs_; }
  std::uint32_t lines_in_runs() const;
  // Of its first cell, in bytes.
  std::uint32_t offset_of(const FieldSource& source) const;

 private:
  void add_runs(std::span<const FieldSource> sources);

  std::vector<Span> spans_;
  std::vector<LineRun> runs_;
  std::uint32_t line_count_ = 0;
};

// Whether an image can hold what is expected of all the subject's fields: each is plain and stays where it
// is, and no byte has two meanings at once.
bool fits_an_image(const SubjectSpec& subject, const FieldSources& sources);

}  // namespace listcheck::detail
