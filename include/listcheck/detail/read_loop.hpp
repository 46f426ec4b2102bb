// Copies one field of a native subject into its column of the view. `read(i)` gives cell i.
#pragma once

#include <algorithm>
#include <listcheck/detail/view.hpp>

namespace listcheck::detail {

template <class CellType>
[[gnu::always_inline]] inline CellType load_cell(const std::uint8_t* column, std::uint32_t index) {
  CellType cell;
  std::memcpy(&cell, column + std::size_t{index} * sizeof cell, sizeof cell);
  return cell;
}

// Blocks of one size, the last overlapping the one before, become plain vector moves with no scalar tail.
template <class CellType, std::uint32_t kCount, class Read>
[[gnu::always_inline]] inline void read_all(std::uint8_t* column, Read read) {
  constexpr std::uint32_t kBlock = std::min<std::uint32_t>(kCount, kChunkBytes / sizeof(CellType));
  const auto copy_block = [&](std::uint32_t first) {
    CellType block[kBlock];
    for (std::uint32_t i = 0; i < kBlock; ++i) block[i] = read(first + i);
    std::memcpy(column + first * sizeof(CellType), block, sizeof block);
  };
  for (std::uint32_t first = 0; first + kBlock <= kCount; first += kBlock) copy_block(first);
  if constexpr (kCount % kBlock != 0) copy_block(kCount - kBlock);
}

// Stores and marks only what differs, so that a large pool costs one pass of loads.
template <class CellType, std::uint32_t kCount, class Read>
[[gnu::always_inline]] inline void read_changes(View& view, Field field, Read read) {
  constexpr std::uint32_t kBlock = std::min<std::uint32_t>(kCount, 32);
  const std::uint8_t* column = view.cells + view.column(field).offset;
  for (std::uint32_t start = 0; start < kCount; start += kBlock) {
    const std::uint32_t first = std::min(start, kCount - kBlock);
    CellType differences = 0;
    for (std::uint32_t i = 0; i < kBlock; ++i)
      differences |= read(first + i) ^ load_cell<CellType>(column, first + i);
    if (differences == 0) [[likely]]
      continue;
    for (std::uint32_t index = first; index < first + kBlock; ++index) {
      const CellType cell = read(index);
      if (cell != load_cell<CellType>(column, index)) view.set(field, index, cell);
    }
  }
}

// The `count` entries of an array that starts at cell `first`.
template <class CellType, bool kDense, class Read>
[[gnu::always_inline]] inline void read_leading(View& view, Field field, std::uint32_t first,
                                                std::uint32_t count, Read read) {
  std::uint8_t* __restrict column = view.cells + view.column(field).offset;
  for (std::uint32_t index = first; index < first + count; ++index) {
    const CellType cell = read(index);
    if (!kDense && cell == load_cell<CellType>(column, index)) continue;
    std::memcpy(column + std::size_t{index} * sizeof cell, &cell, sizeof cell);
    if (!kDense && view.sparse) view.mark(view.column(field).offset + index * sizeof cell);
  }
}

// Only the cells that are compared.
template <class CellType, class Read>
[[gnu::always_inline]] inline void read_compared(View& view, Field field, std::uint32_t count, Read read) {
  const std::uint8_t* column = view.cells + view.column(field).offset;
  const std::uint8_t* care = view.care + view.column(field).offset;
  for (std::uint32_t index = 0; index < count; ++index) {
    if (care[std::size_t{index} * sizeof(CellType)] == 0) continue;
    const CellType cell = read(index);
    if (cell != load_cell<CellType>(column, index)) view.set(field, index, cell);
  }
}

}  // namespace listcheck::detail
