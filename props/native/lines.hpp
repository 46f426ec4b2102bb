// Comparing a subject's memory in vectors, outside the sanitizer. A line is aligned, so reading a whole one
// never leaves the page of the bytes that are wanted.
#pragma once

#include <cstdint>
#include <span>

namespace listcheck::detail {

struct alignas(64) Line {
  std::uint8_t bytes[64];
};

inline const Line* line_of(std::uintptr_t address) {
  return reinterpret_cast<const Line*>(address / sizeof(Line) * sizeof(Line));
}

// Lines in a row, and where they are in an image of them.
struct LineRun {
  const Line* first = nullptr;
  std::uint32_t place = 0;
  std::uint32_t count = 0;
};

// The best that this CPU has of each.
struct LineKernels {
  // Whether the runs hold what `expected` does, in the bits that `care` has.
  bool (*agree)(std::span<const LineRun> runs, const Line* expected, const Line* care);
  // The place of the first of `count` lines that differs from its copy, or else `count`.
  std::size_t (*find_difference)(const Line* lines, const Line* copy, std::size_t count);
};
const LineKernels& line_kernels();

// Brings the copy up to date, and gives a bit for each byte that was not.
std::uint64_t take_changes(const Line& line, Line& copy);

}  // namespace listcheck::detail
