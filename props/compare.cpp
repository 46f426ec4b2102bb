#include "props/compare.hpp"

#include <cstring>
#include <listcheck/detail/view.hpp>

namespace listcheck::detail {
namespace {

// Every 64-bit CPU has vectors of 16 bytes, and for any other the compiler falls back on words.
using Vector = std::uint64_t __attribute__((vector_size(16)));

bool agree(const Comparison& blocks, std::uint32_t count, auto chunk_at) {
  Vector differences{};
  for (std::uint32_t i = 0; i < count; ++i) {
    for (std::size_t part = 0; part < kChunkBytes; part += sizeof(Vector)) {
      const std::size_t offset = std::size_t{chunk_at(i)} * kChunkBytes + part;
      Vector found, expected, care;
      std::memcpy(&found, blocks.found + offset, sizeof(Vector));
      std::memcpy(&expected, blocks.expected + offset, sizeof(Vector));
      std::memcpy(&care, blocks.care + offset, sizeof(Vector));
      differences |= (found ^ expected) & care;
    }
  }
  std::uint64_t any = 0;
  for (std::size_t lane = 0; lane < sizeof(Vector) / sizeof any; ++lane) any |= differences[lane];
  return any == 0;
}

}  // namespace

bool agree_in_all(const Comparison& blocks, std::uint32_t chunk_count) {
  return agree(blocks, chunk_count, [](std::uint32_t i) { return i; });
}

bool agree_in_some(const Comparison& blocks, const std::uint32_t* chunks, std::uint32_t count) {
  return agree(blocks, count, [chunks](std::uint32_t i) { return chunks[i]; });
}

}  // namespace listcheck::detail
