// The loops that read one field of a native subject. `read(i)` gives cell i.
#pragma once

#include <algorithm>
#include <listcheck/detail/view.hpp>
#include <type_traits>

namespace listcheck::detail {

inline constexpr std::uint32_t kCellsPerBatch = 32;

template <class CellType>
[[gnu::always_inline]] inline CellType load_cell(const std::uint8_t* column, std::size_t index) {
  CellType cell;
  std::memcpy(&cell, column + index * sizeof cell, sizeof cell);
  return cell;
}

// Gathers every bit in which a subject differs from what the view expects, in vectors of `kBytes`.
template <std::size_t kBytes>
class Differences {
 public:
  explicit Differences(const View& view) : view_(view) {}

  // Adds cells of a column: those that the view cares for, or else all. `count` is at least `kLeast`. Blocks
  // of one size, the last overlapping the one before, leave no scalar tail.
  template <class CellType, std::uint32_t kLeast>
  [[gnu::always_inline]] void add(Field field, bool is_masked, std::size_t first, std::size_t count,
                                  auto read) {
    constexpr std::size_t kBlock = std::bit_floor(std::min<std::size_t>(kLeast, kBytes / sizeof(CellType)));
    const std::size_t last = first + count - kBlock;
    for (std::size_t start = first; start < last; start += kBlock)
      add_block<CellType, kBlock>(field, is_masked, start, read);
    add_block<CellType, kBlock>(field, is_masked, last, read);
  }

  // For a count that is only known now.
  template <class CellType>
  [[gnu::always_inline]] void add_any(Field field, std::size_t first, std::size_t count, auto read) {
    if (count >= kBytes) return add<CellType, kBytes>(field, true, first, count, read);
    if (count >= 4) return add<CellType, 4>(field, true, first, count, read);
    if (count != 0) add<CellType, 1>(field, true, first, count, read);
  }

  // Without so much as reading the cells that are not compared.
  template <class CellType, class Read>
  [[gnu::always_inline]] void add_carefully(Field field, std::size_t first, std::size_t count, Read read) {
    const std::uint8_t* care = view_.care + view_.column(field).offset;
    const std::uint8_t* expected = view_.expected + view_.column(field).offset;
    for (std::size_t index = first; index < first + count; ++index) {
      if (care[index * sizeof(CellType)] != 0) word_ |= read(index) ^ load_cell<CellType>(expected, index);
    }
  }

  [[gnu::always_inline]] bool are_none() const {
    Word any = word_;
    for (std::size_t lane = 0; lane < kBytes / sizeof any; ++lane) any |= vector_[lane];
    return any == 0;
  }

 private:
  // g++ applies the attribute too late unless the element type depends on a template argument.
  typedef std::enable_if_t<kBytes != 0, Word> Vector __attribute__((vector_size(kBytes)));

  template <class CellType, std::size_t kBlock>
  [[gnu::always_inline]] void add_block(Field field, bool is_masked, std::size_t start, auto read) {
    constexpr std::size_t kSize = kBlock * sizeof(CellType);
    const std::size_t offset = view_.column(field).offset + start * sizeof(CellType);
    CellType block[kBlock];
    for (std::size_t i = 0; i < kBlock; ++i) block[i] = read(start + i);
    const auto gather = [&](auto& gathered) __attribute__((always_inline)) {
      std::remove_reference_t<decltype(gathered)> found{}, expected{}, care{};
      std::memcpy(&found, block, kSize);
      std::memcpy(&expected, view_.expected + offset, kSize);
      std::memcpy(&care, view_.care + offset, kSize);
      gathered |= is_masked ? (found ^ expected) & care : found ^ expected;
    };
    if constexpr (kSize <= sizeof(Word)) {
      gather(word_);
    } else {
      gather(vector_);
    }
  }

  const View& view_;
  Vector vector_{};
  Word word_ = 0;
};

// Stores and marks the cells that differ from the view.
template <class CellType, class Read>
[[gnu::always_inline]] inline void read_changes(View& view, Field field, std::size_t first, std::size_t count,
                                                Read read) {
  const std::uint8_t* column = view.cells + view.column(field).offset;
  for (std::size_t index = first; index < first + count; ++index) {
    const CellType cell = read(index);
    if (cell != load_cell<CellType>(column, index)) [[unlikely]]
      view.set<CellType>(field, index, cell);
  }
}

// The same, passing quickly over the batches in which nothing differs.
template <class CellType, class Read>
[[gnu::always_inline]] inline void read_few_changes(View& view, Field field, std::size_t first,
                                                    std::size_t count, Read read) {
  const std::uint8_t* column = view.cells + view.column(field).offset;
  for (std::size_t left = count / kCellsPerBatch; left > 0; --left, first += kCellsPerBatch) {
    CellType differences = 0;
    for (std::size_t i = 0; i < kCellsPerBatch; ++i)
      differences |= read(first + i) ^ load_cell<CellType>(column, first + i);
    if (differences != 0) [[unlikely]]
      read_changes<CellType>(view, field, first, kCellsPerBatch, read);
  }
  read_changes<CellType>(view, field, first, count % kCellsPerBatch, read);
}

}  // namespace listcheck::detail
