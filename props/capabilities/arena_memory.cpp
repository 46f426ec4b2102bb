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

// The bits that differ, read in pieces of `Piece`. The last may overlap the one before.
template <class Piece>
[[gnu::always_inline]] __attribute__((no_sanitize("address"))) inline Word differences(
    const std::uint8_t* one, const std::uint8_t* other, std::size_t size) {
  const auto at_offset = [=](std::size_t offset) __attribute__((always_inline, no_sanitize("address"))) {
    Piece mine, theirs;
    __builtin_memcpy(&mine, one + offset, sizeof mine);
    __builtin_memcpy(&theirs, other + offset, sizeof theirs);
    return static_cast<Piece>(mine ^ theirs);
  };
  Piece bits = at_offset(size - sizeof(Piece));
#pragma GCC unroll 1
  for (std::size_t offset = 0; offset + sizeof(Piece) < size; offset += sizeof(Piece))
    bits |= at_offset(offset);
  if constexpr (sizeof(Piece) > sizeof(Word)) {
    return bits[0] | bits[1];
  } else {
    return bits;
  }
}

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

  __attribute__((no_sanitize("address"))) bool are_all_intact(const Model& model,
                                                              Slot except) const override {
    using Vector [[gnu::vector_size(16)]] = Word;
    Word bits = 0;
    for (const Slot slot : model.list(0)) {
      const Block block = model.block(slot);
      const std::uint8_t* const fill = &kFill[kPlaceOfByte[payload_byte(slot, 0)]];
      for (Word offset = 0; slot != except && offset < block.size; offset += kPieceBytes) {
        const std::size_t size = std::min<Word>(block.size - offset, kPieceBytes);
        const std::uint8_t* const found = at(block.address + offset);
        bits |= size >= 16  ? differences<Vector>(fill, found, size)
                : size >= 4 ? differences<std::uint32_t>(fill, found, size)
                            : differences<std::uint8_t>(fill, found, size);
      }
    }
    return bits == 0;
  }
};

}  // namespace

ArenaMemory& arena_memory_of(Subject& subject) {
  static NativeMemory native;
  return subject.spec().native ? native : dynamic_cast<HasArena&>(subject).arena_memory();
}

}  // namespace listcheck::detail
