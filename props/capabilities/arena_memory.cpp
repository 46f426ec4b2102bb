#include "props/capabilities/arena_memory.hpp"

#include <algorithm>

#include "props/native/sanitizer.hpp"

namespace listcheck::detail {
namespace {

constexpr std::size_t kPeriod = 255;
// Whole periods, so that each piece of a long block begins alike.
constexpr std::size_t kPieceBytes = 8 * kPeriod;

// Every fill is this one from some place on, since 11 and 255 share no factor.
constexpr auto kFill = [] {
  std::array<std::uint8_t, kPieceBytes + kPeriod> fill{};
  for (std::size_t offset = 0; offset < fill.size(); ++offset) fill[offset] = payload_byte(0, offset);
  return fill;
}();
constexpr auto kPlaceOfByte = [] {
  std::array<std::uint8_t, kPeriod + 1> places{};
  for (std::size_t offset = 0; offset < kPeriod; ++offset)
    places[kFill[offset]] = static_cast<std::uint8_t>(offset);
  return places;
}();

std::uint8_t* at(Word address) { return reinterpret_cast<std::uint8_t*>(address); }

// Past ASan, since an allocator may poison in its own way.
class NativeMemory final : public ArenaMemory {
 public:
  std::uint8_t byte_at(Word address) const override {
    std::uint8_t byte = 0;
    copy_bytes_unchecked({at(address), 1}, &byte);
    return byte;
  }

  void fill(Block block, Slot slot, Word offset) override {
    const std::uint8_t* const fill = &kFill[kPlaceOfByte[payload_byte(slot, offset)]];
    for (; offset < block.size; offset += kPieceBytes)
      copy_bytes_unchecked({fill, std::min<Word>(block.size - offset, kPieceBytes)},
                           at(block.address + offset));
  }

  Word intact_bytes(Block block, Slot slot) const override {
    const std::uint8_t* const fill = &kFill[kPlaceOfByte[payload_byte(slot, 0)]];
    for (Word offset = 0; offset < block.size; offset += kPieceBytes) {
      const std::size_t length = std::min<Word>(block.size - offset, kPieceBytes);
      const std::size_t same = same_bytes_unchecked({fill, length}, at(block.address + offset));
      if (same != length) return offset + same;
    }
    return block.size;
  }
};

}  // namespace

ArenaMemory& arena_memory_of(Subject& subject) {
  static NativeMemory native;
  return subject.spec().native ? native : dynamic_cast<HasArena&>(subject).arena_memory();
}

}  // namespace listcheck::detail
