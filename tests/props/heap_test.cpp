#include "props/heap.hpp"

#include <gtest/gtest.h>

#include <cstdio>
#include <vector>

namespace listcheck::detail {
namespace {

int a_global = 0;

bool is_on_heap(const void* pointer) { return HeapFinder().holds(reinterpret_cast<std::uintptr_t>(pointer)); }

TEST(HeapFinder, FindsSmallAndLargeBlocks) {
  for (const std::size_t size : {1, 1 << 22}) {
    const std::vector<char> block(size);
    EXPECT_TRUE(is_on_heap(block.data()));
    EXPECT_TRUE(is_on_heap(&block.back()));
  }
}

TEST(HeapFinder, PassesOverGlobalsConstantsAndTheStack) {
  EXPECT_FALSE(is_on_heap(&a_global));
  EXPECT_FALSE(is_on_heap("text"));
  EXPECT_FALSE(is_on_heap(stdout));
  EXPECT_FALSE(is_on_heap(__builtin_frame_address(0)));
}

TEST(HeapFinder, PassesOverPlainNumbers) {
  for (const std::uint64_t word : {0x0UL, 0xFFFFFFFFUL, 0x04030201FF00UL, 0x0100000001UL, ~0x0UL})
    EXPECT_FALSE(HeapFinder().holds(word)) << word;
}

}  // namespace
}  // namespace listcheck::detail
