// The loops that read one field of a native subject. `read(i)` gives cell i.
#pragma once

#include <algorithm>
#include <listcheck/detail/view.hpp>
#include <optional>
#include <type_traits>

namespace listcheck::detail {

// Nodes whose fields are all read before the next ones', so that an array of structs is fetched once.
inline constexpr std::uint32_t kNodesPerBatch = 32;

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

  // Adds the same cells of each column that `columns(visit)` passes to `visit(field, read)`. The `care` of
  // `mask` says which of them matter; without one, all do. `count` is at least `kLeast`. Blocks of one size,
  // the last overlapping the one before, leave no scalar tail.
  template <class CellType, std::uint32_t kLeast>
  [[gnu::always_inline]] void add(std::optional<Field> mask, std::size_t first, std::size_t count,
                                  auto columns) {
    constexpr std::size_t kBlock = std::bit_floor(std::min<std::size_t>(kLeast, kBytes / sizeof(CellType)));
    const std::size_t last = first + count - kBlock;
    for (std::size_t start = first; start < last; start += kBlock)
      add_block<CellType, kBlock>(mask, start, columns);
    add_block<CellType, kBlock>(mask, last, columns);
  }

  // For a count that is only known now.
  template <class CellType>
  [[gnu::always_inline]] void add_any(Field mask, std::size_t first, std::size_t count, auto columns) {
    if (count >= kBytes) return add<CellType, kBytes>(mask, first, count, columns);
    if (count >= 4) return add<CellType, 4>(mask, first, count, columns);
    if (count != 0) add<CellType, 1>(mask, first, count, columns);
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
  [[gnu::always_inline]] void add_block(std::optional<Field> mask, std::size_t start, auto columns) {
    if constexpr (kBlock * sizeof(CellType) <= sizeof(Word)) {
      gather<CellType, kBlock>(word_, mask, start, columns);
    } else {
      gather<CellType, kBlock>(vector_, mask, start, columns);
    }
  }

  template <class CellType, std::size_t kBlock, class Bits>
  [[gnu::always_inline]] void gather(Bits& gathered, std::optional<Field> mask, std::size_t start,
                                     auto columns) const {
    constexpr std::size_t kSize = kBlock * sizeof(CellType);
    const std::size_t offset = start * sizeof(CellType);
    Bits differences{}, care{};
    columns([&](Field field, auto read) __attribute__((always_inline)) {
      CellType block[kBlock];
      for (std::size_t i = 0; i < kBlock; ++i) block[i] = read(start + i);
      Bits found{}, expected{};
      std::memcpy(&found, block, kSize);
      std::memcpy(&expected, view_.expected + view_.column(field).offset + offset, kSize);
      differences |= found ^ expected;
    });
    if (mask) std::memcpy(&care, view_.care + view_.column(*mask).offset + offset, kSize);
    gathered |= mask ? differences & care : differences;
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
  for (std::size_t left = count / kNodesPerBatch; left > 0; --left, first += kNodesPerBatch) {
    CellType differences = 0;
    for (std::size_t i = 0; i < kNodesPerBatch; ++i)
      differences |= read(first + i) ^ load_cell<CellType>(column, first + i);
    if (differences != 0) [[unlikely]]
      read_changes<CellType>(view, field, first, kNodesPerBatch, read);
  }
  read_changes<CellType>(view, field, first, count % kNodesPerBatch, read);
}

}  // namespace listcheck::detail
