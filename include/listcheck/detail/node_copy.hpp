#pragma once

#include <cstring>
#include <listcheck/detail/vocabulary.hpp>
#include <type_traits>
#include <vector>

namespace listcheck::detail {

// The bytes of an array of nodes as they were last seen. Comparing raw memory finds the few nodes that
// changed far sooner than reading every field of every node.
class NodeCopy {
 public:
  static constexpr std::size_t kSpanBytes = 256;

  void take(const std::uint8_t* nodes, std::size_t size) {
    spans_.resize((size + kSpanBytes - 1) / kSpanBytes);
    std::memcpy(spans_.data(), nodes, size);
  }

  // Brings the copy up to date, and calls `changed(from, to)` for each stretch of bytes that was not.
  template <std::size_t kVectorBytes, std::size_t kSize, class Changed>
  [[gnu::always_inline]] void update(const std::uint8_t* nodes, Changed changed) {
    constexpr std::ptrdiff_t kWhole = kSize / kSpanBytes * kSpanBytes;
    auto* const copy = reinterpret_cast<std::uint8_t*>(spans_.data());
    // Each pass starts where the last one ended, which is the part that is still in the cache.
    stride_ = -stride_;
    const std::ptrdiff_t stride = stride_;
    std::ptrdiff_t start = stride > 0 ? 0 : kWhole + stride;
    for (std::size_t left = kSize / kSpanBytes; left > 0; --left, start += stride) {
      if (!differ<kVectorBytes, kSpanBytes>(nodes + start, copy + start)) [[likely]]
        continue;
      unsigned parts = 0;
      for (std::size_t part = 0; part < kSpanBytes / kPartBytes; ++part) {
        const std::size_t from = start + part * kPartBytes;
        parts |= unsigned{differ<kVectorBytes, kPartBytes>(nodes + from, copy + from)} << part;
      }
      std::memcpy(copy + start, nodes + start, kSpanBytes);
      for (; parts != 0; parts &= parts - 1) {
        const std::size_t from = start + std::countr_zero(parts) * kPartBytes;
        changed(from, from + kPartBytes);
      }
    }
    if (kSize == kWhole || std::memcmp(copy + kWhole, nodes + kWhole, kSize - kWhole) == 0) return;
    std::memcpy(copy + kWhole, nodes + kWhole, kSize - kWhole);
    changed(kWhole, kSize);
  }

 private:
  static constexpr std::size_t kPartBytes = 32;

  struct alignas(kPartBytes) Span {
    std::uint8_t bytes[kSpanBytes];
  };

  template <std::size_t kVectorBytes, std::size_t kBytes>
  [[gnu::always_inline]] static bool differ(const std::uint8_t* left, const std::uint8_t* right) {
    // A dependent element type, for g++: see read_loop.hpp.
    typedef std::enable_if_t<kVectorBytes != 0, Word> Vector __attribute__((vector_size(kVectorBytes)));
    Vector differences{};
#pragma GCC unroll 16
    for (std::size_t offset = 0; offset < kBytes; offset += kVectorBytes) {
      Vector one, other;
      std::memcpy(&one, left + offset, kVectorBytes);
      std::memcpy(&other, right + offset, kVectorBytes);
      differences |= one ^ other;
    }
    Word any = 0;
    for (std::size_t lane = 0; lane < kVectorBytes / sizeof any; ++lane) any |= differences[lane];
    return any != 0;
  }

  std::vector<Span> spans_;
  std::ptrdiff_t stride_ = kSpanBytes;
};

}  // namespace listcheck::detail
