#pragma once

#include <cstdint>

namespace listcheck::detail {

// Three blocks of whole chunks, laid out alike.
struct Comparison {
  const std::uint8_t* found;
  const std::uint8_t* expected;
  const std::uint8_t* care;
};

// Whether `found` equals `expected` in every bit of `care`.
bool agree_in_all(const Comparison& blocks, std::uint32_t chunk_count);
bool agree_in_some(const Comparison& blocks, const std::uint32_t* chunks, std::uint32_t count);

}  // namespace listcheck::detail
