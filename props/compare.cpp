#include "props/compare.hpp"

#include <cstring>
#include <listcheck/detail/view.hpp>

namespace listcheck::detail {
namespace {

using Wide = std::uint64_t __attribute__((vector_size(32)));
// Every 64-bit CPU has vectors of 16 bytes, and for any other the compiler falls back on words.
using Narrow = std::uint64_t __attribute__((vector_size(16)));

// `count` stretches of `kBytes` each.
template <class Vector, std::size_t kBytes, class StartOf>
[[gnu::always_inline]] inline bool agree(const Comparison blocks, std::uint32_t count, StartOf start_of) {
  Vector differences{};
#pragma GCC unroll 1
  for (std::size_t i = 0; i < count; ++i) {
#pragma GCC unroll 8
    for (std::size_t part = 0; part < kBytes; part += sizeof(Vector)) {
      const std::size_t offset = start_of(i) + part;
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

template <class Vector>
[[gnu::always_inline]] inline bool all_agree(const Comparison& blocks, std::uint32_t count) {
  constexpr std::size_t kBytes = std::size_t{kChunksPerStride} * kChunkBytes;
  return agree<Vector, kBytes>(blocks, count / kChunksPerStride, [](std::size_t i) { return i * kBytes; });
}

template <class Vector>
[[gnu::always_inline]] inline bool some_agree(const Comparison& blocks, const std::uint32_t* chunks,
                                              std::uint32_t count) {
  return agree<Vector, kChunkBytes>(blocks, count,
                                    [chunks](std::size_t i) { return std::size_t{chunks[i]} * kChunkBytes; });
}

bool all_portable(const Comparison& blocks, std::uint32_t count) { return all_agree<Narrow>(blocks, count); }

bool some_portable(const Comparison& blocks, const std::uint32_t* chunks, std::uint32_t count) {
  return some_agree<Narrow>(blocks, chunks, count);
}

#if defined(__x86_64__)
[[gnu::target("avx2")]] bool all_avx2(const Comparison& blocks, std::uint32_t count) {
  return all_agree<Wide>(blocks, count);
}

[[gnu::target("avx2")]] bool some_avx2(const Comparison& blocks, const std::uint32_t* chunks,
                                       std::uint32_t count) {
  return some_agree<Wide>(blocks, chunks, count);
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
