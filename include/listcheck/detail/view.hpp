#pragma once

#include <cstring>
#include <listcheck/detail/vocabulary.hpp>

LISTCHECK_DETAIL_BEGIN_GLUE
namespace listcheck::detail {

// The unit of comparing.
inline constexpr std::uint32_t kLineBytes = 64;

struct Column {
  std::uint32_t offset = 0;
  std::uint32_t width = 0;
};

inline void store_cell(std::uint8_t* place, std::uint32_t width, Word word) {
  const auto store = [place](auto cell) { std::memcpy(place, &cell, sizeof cell); };
  if (width == 1) [[likely]] {
    store(static_cast<std::uint8_t>(word));
  } else if (width == 8) {
    store(word);
  } else if (width == 4) {
    store(static_cast<std::uint32_t>(word));
  } else {
    store(static_cast<std::uint16_t>(word));
  }
}

// A subject's described fields as flat arrays, which the checker owns and Subject::observe fills.
struct View {
  Column columns[kFieldCount];
  std::uint8_t* cells = nullptr;
  const std::uint8_t* care = nullptr;  // laid out like `cells`: all ones where a cell is compared, or else 0

  bool stale = true;      // holds nothing yet: read everything. The checker clears it
  EnumSet<Field> wanted;  // of a native subject. It reads only what `care` names, as free nodes may be gone

  // Only the marked lines are compared, so whatever changes a cell marks it. Past this many, all are.
  static constexpr std::size_t kMostMarks = 256;
  std::size_t marked_count = 0;
  std::uint32_t marked[kMostMarks]{};

  const Column& column(Field field) const { return columns[static_cast<std::size_t>(field)]; }
  void mark(std::uint32_t offset) { marked[marked_count++ % kMostMarks] = offset / kLineBytes; }

  // Takes `read(index)` for each of these cells that is compared.
  template <class CellType>
  [[gnu::always_inline]] void take(Field field, std::size_t first, std::size_t count, auto read) {
    const std::uint32_t start = column(field).offset;
    const std::uint8_t* const is_compared = care + start;
    auto* const held = reinterpret_cast<CellType*>(cells + start);
    for (std::size_t index = first; index < first + count; ++index) {
      if (is_compared[index * sizeof(CellType)] == 0) continue;
      if (const CellType cell = read(index); cell != held[index]) [[unlikely]]
        change(field, static_cast<std::uint32_t>(index), cell);
    }
  }
  [[gnu::noinline]] void change(Field field, std::uint32_t index, Word word) { set(field, index, word); }

  void set(Field field, std::uint32_t index, Word word) {
    const std::uint32_t offset = column(field).offset + index * column(field).width;
    store_cell(cells + offset, column(field).width, word);
    mark(offset);
  }
};

}  // namespace listcheck::detail
LISTCHECK_DETAIL_END_GLUE
