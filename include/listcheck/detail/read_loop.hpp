// Copies one field of a native subject into its column of the view. `read(i)` gives cell i.
#pragma once

#include <algorithm>
#include <listcheck/detail/view.hpp>

namespace listcheck::detail {

// Nodes whose fields are all read before the next ones', so that an array of structs is fetched once.
inline constexpr std::uint32_t kNodesPerBatch = 32;

template <class CellType>
[[gnu::always_inline]] inline CellType load_cell(const std::uint8_t* column, std::uint32_t index) {
  CellType cell;
  std::memcpy(&cell, column + std::size_t{index} * sizeof cell, sizeof cell);
  return cell;
}

// Blocks of one size, the last overlapping the one before, become plain vector moves with no scalar tail.
template <class CellType, std::uint32_t kMostPerBlock, class Read>
[[gnu::always_inline]] inline void read_blocks(std::uint8_t* column, std::uint32_t first, std::uint32_t count,
                                               Read read) {
  constexpr std::uint32_t kBlock = std::min<std::uint32_t>(kMostPerBlock, kChunkBytes / sizeof(CellType));
  const auto copy_block = [&](std::size_t start) __attribute__((always_inline)) {
    CellType block[kBlock];
    for (std::uint32_t i = 0; i < kBlock; ++i) block[i] = read(start + i);
    std::memcpy(column + start * sizeof(CellType), block, sizeof block);
  };
  const std::size_t last = std::size_t{first} + count - kBlock;
  for (std::size_t start = first; start < last; start += kBlock) copy_block(start);
  copy_block(last);
}

// The `count` entries of an array that starts at cell `first`, and none beyond them.
template <class CellType, class Read>
[[gnu::always_inline]] inline void read_leading(std::uint8_t* column, std::uint32_t first,
                                                std::uint32_t count, Read read) {
  constexpr std::uint32_t kBlock = kChunkBytes / sizeof(CellType);
  if (count >= kBlock) return read_blocks<CellType, kBlock>(column, first, count, read);
  if (count >= 4) return read_blocks<CellType, 4>(column, first, count, read);
  if (count != 0) read_blocks<CellType, 1>(column, first, count, read);
}

// Not zero if any of `kCount` cells differs from the view.
template <class CellType, std::uint32_t kCount, class Read>
[[gnu::always_inline]] inline CellType differences(const std::uint8_t* column, std::size_t first, Read read) {
  CellType found = 0;
  for (std::size_t i = 0; i < kCount; ++i) found |= read(first + i) ^ load_cell<CellType>(column, first + i);
  return found;
}

// Stores and marks only what differs. With `kComparedOnly`, the other cells are not even read.
template <class CellType, bool kComparedOnly, class Read>
[[gnu::always_inline]] inline void read_changes(View& view, Field field, std::uint32_t first,
                                                std::uint32_t count, Read read) {
  const std::uint8_t* column = view.cells + view.column(field).offset;
  const std::uint8_t* care = view.care + view.column(field).offset;
  for (std::uint32_t index = first; index < first + count; ++index) {
    if (kComparedOnly && care[std::size_t{index} * sizeof(CellType)] == 0) continue;
    const CellType cell = read(index);
    if (cell != load_cell<CellType>(column, index)) [[unlikely]]
      view.set(field, index, cell);
  }
}

// The same for all cells, passing quickly over the batches in which nothing differs.
template <class CellType, class Read>
[[gnu::always_inline]] inline void read_few_changes(View& view, Field field, std::uint32_t first,
                                                    std::uint32_t count, Read read) {
  const std::uint8_t* column = view.cells + view.column(field).offset;
  const std::uint32_t end = first + count;
  for (; first + kNodesPerBatch <= end; first += kNodesPerBatch) {
    if (differences<CellType, kNodesPerBatch>(column, first, read) != 0) [[unlikely]]
      read_changes<CellType, false>(view, field, first, kNodesPerBatch, read);
  }
  read_changes<CellType, false>(view, field, first, end - first, read);
}

}  // namespace listcheck::detail
