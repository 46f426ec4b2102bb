#include "props/native/lines.hpp"

#include <vector>

#if defined(__x86_64__)
#include <immintrin.h>
#endif

namespace listcheck::detail {
namespace {

namespace anywhere {
#define LISTCHECK_KERNEL __attribute__((no_sanitize("address")))
using Vector [[gnu::vector_size(16), gnu::may_alias]] = long long;

LISTCHECK_KERNEL inline bool is_zero(Vector bits) { return (bits[0] | bits[1]) == 0; }

LISTCHECK_KERNEL inline std::uint64_t changed_bytes(Vector one, Vector other) {
  std::uint64_t bytes = 0;
  for (std::size_t byte = 0; byte < sizeof(Vector); ++byte)
    bytes |= std::uint64_t{((one ^ other)[byte / 8] >> byte % 8 * 8 & 0xFF) != 0} << byte;
  return bytes;
}
#include "props/native/line_kernels.inc"
}  // namespace anywhere

#if defined(__x86_64__)
namespace avx2 {
#define LISTCHECK_KERNEL __attribute__((no_sanitize("address"), target("avx2")))
using Vector = __m256i;

LISTCHECK_KERNEL inline bool is_zero(Vector bits) { return _mm256_testz_si256(bits, bits) != 0; }

LISTCHECK_KERNEL inline std::uint64_t changed_bytes(Vector one, Vector other) {
  return ~static_cast<std::uint32_t>(_mm256_movemask_epi8(_mm256_cmpeq_epi8(one, other)));
}
#include "props/native/line_kernels.inc"
}  // namespace avx2

namespace avx512 {
#define LISTCHECK_KERNEL __attribute__((no_sanitize("address"), target("avx512bw")))
using Vector = __m512i;

LISTCHECK_KERNEL inline bool is_zero(Vector bits) { return _mm512_test_epi64_mask(bits, bits) == 0; }

LISTCHECK_KERNEL inline std::uint64_t changed_bytes(Vector one, Vector other) {
  return _mm512_cmpneq_epi8_mask(one, other);
}
#include "props/native/line_kernels.inc"
}  // namespace avx512
#endif

}  // namespace

std::span<const LineKernels> line_kernels() {
  static const std::vector<LineKernels> usable = [] {
    std::vector<LineKernels> kernels;
#if defined(__x86_64__)
    if (__builtin_cpu_supports("avx512bw")) kernels.push_back(avx512::kKernels);
    if (__builtin_cpu_supports("avx2")) kernels.push_back(avx2::kKernels);
#endif
    kernels.push_back(anywhere::kKernels);
    return kernels;
  }();
  return usable;
}

}  // namespace listcheck::detail
