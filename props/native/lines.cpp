#include "props/native/lines.hpp"

#define LISTCHECK_UNCHECKED __attribute__((no_sanitize("address")))

namespace listcheck::detail {
namespace {

using NarrowVector [[gnu::vector_size(16), gnu::may_alias]] = std::uint64_t;
using WideVector [[gnu::vector_size(32), gnu::may_alias]] = std::uint64_t;

template <std::size_t kBytes>
struct Vectors;
template <>
struct Vectors<16> {
  using Vector = NarrowVector;
};
template <>
struct Vectors<32> {
  using Vector = WideVector;
};

template <std::size_t kBytes>
struct Kernels {
  using Vector = typename Vectors<kBytes>::Vector;
  static constexpr std::size_t kPerLine = sizeof(Line) / kBytes;

  [[gnu::always_inline]] static bool is_zero(const Vector& vector) {
    std::uint64_t any = 0;
    for (std::size_t lane = 0; lane < kBytes / sizeof any; ++lane) any |= vector[lane];
    return any == 0;
  }

  [[gnu::always_inline]] LISTCHECK_UNCHECKED static bool agree(std::span<const LineRun> runs, const Line* expected,
                                                               const Line* care) {
    Vector differences[kPerLine]{};
    for (const LineRun& run : runs) {
      const auto* found = reinterpret_cast<const Vector*>(run.first);
      const auto* right = reinterpret_cast<const Vector*>(expected + run.place);
      const auto* mask = reinterpret_cast<const Vector*>(care + run.place);
      const Vector* const end = found + run.count * kPerLine;
      do {
        for (Vector& each : differences) each |= (*found++ ^ *right++) & *mask++;
      } while (found != end);
    }
    for (std::size_t part = 1; part < kPerLine; ++part) differences[0] |= differences[part];
    return is_zero(differences[0]);
  }

  template <std::size_t kLines>
  [[gnu::always_inline]] LISTCHECK_UNCHECKED static bool are_same(const Line* lines, const Line* copy) {
    Vector differences{};
#pragma GCC unroll 32
    for (std::size_t part = 0; part < kLines * kPerLine; ++part)
      differences |= reinterpret_cast<const Vector*>(lines)[part] ^ reinterpret_cast<const Vector*>(copy)[part];
    return is_zero(differences);
  }

  [[gnu::always_inline]] LISTCHECK_UNCHECKED static std::size_t find_difference(const Line* lines, const Line* copy,
                                                                                std::size_t count) {
    constexpr std::size_t kBatch = 4;
    std::size_t place = 0;
    while (place + kBatch <= count && are_same<kBatch>(lines + place, copy + place)) place += kBatch;
    while (place < count && are_same<1>(lines + place, copy + place)) ++place;
    return place;
  }
};

LISTCHECK_UNCHECKED bool agree_anywhere(std::span<const LineRun> runs, const Line* expected, const Line* care) {
  return Kernels<16>::agree(runs, expected, care);
}
LISTCHECK_UNCHECKED std::size_t find_anywhere(const Line* lines, const Line* copy, std::size_t count) {
  return Kernels<16>::find_difference(lines, copy, count);
}

#if defined(__x86_64__)
[[gnu::target("avx2")]] LISTCHECK_UNCHECKED bool agree_with_avx2(std::span<const LineRun> runs,
                                                                 const Line* expected, const Line* care) {
  return Kernels<32>::agree(runs, expected, care);
}
[[gnu::target("avx2")]] LISTCHECK_UNCHECKED std::size_t find_with_avx2(const Line* lines, const Line* copy,
                                                                       std::size_t count) {
  return Kernels<32>::find_difference(lines, copy, count);
}
#endif

}  // namespace

const LineKernels& line_kernels() {
#if defined(__x86_64__)
  static constexpr LineKernels kWithAvx2{agree_with_avx2, find_with_avx2};
  if (__builtin_cpu_supports("avx2")) return kWithAvx2;
#endif
  static constexpr LineKernels kAnywhere{agree_anywhere, find_anywhere};
  return kAnywhere;
}

LISTCHECK_UNCHECKED std::uint64_t take_changes(const Line& line, Line& copy) {
  using Bytes [[gnu::vector_size(16), gnu::may_alias]] = char;
  std::uint64_t same = 0;
  for (std::size_t part = 0; part < sizeof(Line) / sizeof(Bytes); ++part) {
    const Bytes found = reinterpret_cast<const Bytes*>(&line)[part];
    Bytes& old = reinterpret_cast<Bytes*>(&copy)[part];
#if defined(__SSE2__)
    same |= static_cast<std::uint64_t>(__builtin_ia32_pmovmskb128(reinterpret_cast<Bytes>(found == old))) << 16 * part;
#else
    for (std::size_t byte = 0; byte < sizeof(Bytes); ++byte)
      same |= std::uint64_t{found[byte] == old[byte]} << (16 * part + byte);
#endif
    old = found;
  }
  return ~same;
}

}  // namespace listcheck::detail
