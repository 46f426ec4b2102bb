#include "props/compare.hpp"

#include <cstring>
#include <listcheck/detail/view.hpp>

namespace listcheck::detail {
namespace {

using Wide = std::uint64_t __attribute__((vector_size(32)));
// Every 64-bit CPU has vectors of 16 bytes, and for any other the compiler falls back on words.
using Narrow = std::uint64_t __attribute__((vector_size(16)));

template <class Vector, class ChunkAt>
[[gnu::always_inline]] inline bool agree(const Comparison& blocks, std::uint32_t count, ChunkAt chunk_at) {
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

bool all_portable(const Comparison& blocks, std::uint32_t count) {
  return agree<Narrow>(blocks, count, [](std::uint32_t i) { return i; });
}

bool some_portable(const Comparison& blocks, const std::uint32_t* chunks, std::uint32_t count) {
  return agree<Narrow>(blocks, count, [chunks](std::uint32_t i) { return chunks[i]; });
}

#if defined(__x86_64__)
[[gnu::target("avx2")]] bool all_avx2(const Comparison& blocks, std::uint32_t count) {
  return agree<Wide>(blocks, count, [](std::uint32_t i) { return i; });
}

[[gnu::target("avx2")]] bool some_avx2(const Comparison& blocks, const std::uint32_t* chunks,
                                       std::uint32_t count) {
  return agree<Wide>(blocks, count, [chunks](std::uint32_t i) { return chunks[i]; });
}
#endif

}  // namespace

std::vector<Comparer> available_comparers() {
  std::vector<Comparer> comparers;
#if defined(__x86_64__)
  if (__builtin_cpu_supports("avx2")) comparers.push_back({"avx2", all_avx2, some_avx2});
#endif
  comparers.push_back({"portable", all_portable, some_portable});
  return comparers;
}

}  // namespace listcheck::detail
