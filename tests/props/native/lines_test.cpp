#include "props/native/lines.hpp"

#include <gtest/gtest.h>

namespace listcheck::detail {
namespace {

constexpr std::uint32_t kMostLines = 12;
using Block = std::array<Line, kMostLines>;

std::uint8_t& byte_of(Block& block, std::uint32_t offset) {
  return block[offset / kLineBytes].bytes[offset % kLineBytes];
}

TEST(LineKernels, SeeEveryBitThatMattersAndNoOther) {
  for (const LineKernels& kernels : line_kernels()) {
    Block found{}, expected{}, care{};
    for (std::uint32_t offset = 0; offset < sizeof found; ++offset) {
      const std::uint32_t line = offset / kLineBytes, places[] = {(line + 1) % kMostLines, line};
      byte_of(found, offset) = 1 << offset % 8;
      EXPECT_TRUE(kernels.agree(found.data(), expected.data(), care.data(), kMostLines));
      byte_of(care, offset) = 0xFF;
      for (std::uint32_t count = 0; count <= kMostLines; ++count)
        EXPECT_EQ(kernels.agree(found.data(), expected.data(), care.data(), count), count <= line);
      EXPECT_FALSE(kernels.agree_at(places, found.data(), expected.data(), care.data()));
      EXPECT_TRUE(kernels.agree_at({places, 1}, found.data(), expected.data(), care.data()));
      byte_of(found, offset) = byte_of(care, offset) = 0;
    }
  }
}

TEST(LineKernels, NameEachChangedByteOnceInEitherDirection) {
  for (const LineKernels& kernels : line_kernels()) {
    Block memory{}, copy{};
    const LineRun runs[] = {{memory.data(), 0, 2}, {&memory[2], 2, kMostLines - 2}};
    std::array<LineChange, kMostLines + 1> changes;
    for (std::uint32_t offset = 0; offset < 2 * sizeof memory; ++offset) {
      const bool is_backwards = offset >= sizeof memory;
      byte_of(memory, offset % sizeof memory) += 0x40;
      ASSERT_EQ(kernels.update(runs, copy.data(), is_backwards, changes.data()), changes.data() + 1);
      EXPECT_EQ(changes[0].place, offset % sizeof memory / kLineBytes);
      EXPECT_EQ(changes[0].bytes, Word{1} << offset % kLineBytes);
    }
  }
}

}  // namespace
}  // namespace listcheck::detail
