// Comparing memory in vectors, outside the sanitizer. A line is aligned, so reading a whole one never leaves
// the page of the bytes that are wanted.
#pragma once

#include <listcheck/detail/view.hpp>
#include <span>

namespace listcheck::detail {

struct alignas(kLineBytes) Line {
  std::uint8_t bytes[kLineBytes];
};

inline const Line* line_of(std::uintptr_t address) {
  return reinterpret_cast<const Line*>(address / sizeof(Line) * sizeof(Line));
}

// Lines in a row, and their place in a block of our own.
struct LineRun {
  const Line* first = nullptr;
  std::uint32_t place = 0;
  std::uint32_t count = 0;
};

// A line that differed from its copy, with a bit for each byte that did.
struct LineChange {
  std::uint32_t place = 0;
  std::uint64_t bytes = 0;
};

struct LineKernels {
  // Whether `count` lines hold what `expected` does, in the bits that `care` has.
  bool (*agree)(const Line* found, const Line* expected, const Line* care, std::size_t count);
  // The same for the lines at these places.
  bool (*agree_at)(std::span<const std::uint32_t> places, const Line* found, const Line* expected,
                   const Line* care);
  // Both bring `copy` up to date, add the changes at `out`, and give their end. `out` has room for one more.
  LineChange* (*update)(std::span<const LineRun> runs, Line* copy, bool is_backwards, LineChange* out);
  LineChange* (*update_line)(const Line& line, Line* copy, std::uint32_t place, LineChange* out);
};

// One for each width of vector that this CPU has, the widest first.
std::span<const LineKernels> line_kernels();

}  // namespace listcheck::detail
