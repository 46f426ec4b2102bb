#pragma once

#include <cstdint>
#include <vector>

namespace listcheck::detail {

// Three blocks of whole chunks, laid out alike.
struct Comparison {
  const std::uint8_t* found;
  const std::uint8_t* expected;
  const std::uint8_t* care;
};

// Whether `found` equals `expected` in every bit of `care`.
struct Comparer {
  const char* name;
  bool (*all)(const Comparison&, std::uint32_t chunk_count);
  bool (*some)(const Comparison&, const std::uint32_t* chunks, std::uint32_t count);
};

// Those that this CPU can run: the fastest first, the portable one last.
std::vector<Comparer> available_comparers();

}  // namespace listcheck::detail
