// An allocator of blocks of any size: a free list in address order, with splitting and merging.
#pragma once

#include <array>
#include <cstdint>
#include <cstring>

namespace first_fit {

// It stands before each block, and is also the unit in which places and sizes are counted.
struct alignas(4) Header {
  std::uint16_t units;  // of the block, with this
  std::uint16_t next;   // of a free block: the next free one
};

inline constexpr std::uint16_t kNoBlock = 0xFFFF;

template <std::size_t kBytes>
struct Heap {
  static constexpr std::size_t kUnits = kBytes / sizeof(Header);
  static_assert(kUnits >= 2 && kUnits < kNoBlock);

  void init() {
    first_free = 0;
    arena[0] = {kUnits, kNoBlock};
  }

  void* allocate(std::size_t size) {
    const std::size_t units = units_for(size);
    for (std::uint16_t* link = &first_free; *link != kNoBlock; link = &arena[*link].next) {
      if (arena[*link].units >= units) return take(*link, *link, units);
    }
    return nullptr;
  }

  void release(void* block) {
    const std::uint16_t place = place_of(block), below = free_below(place);
    arena[place].next = link_of(below);
    link_of(below) = place;
    merge_upward(place);
    if (below != kNoBlock) merge_upward(below);
  }

  void* reallocate(void* block, std::size_t size) {
    const std::uint16_t place = place_of(block);
    std::uint16_t& link = link_of(free_below(place));
    if (units_for(size) <= room_at(place, link)) {
      arena[place].next = link;
      merge_upward(place);
      return take(link, place, units_for(size));
    }
    void* const moved = allocate(size);
    if (moved == nullptr) return nullptr;
    std::memcpy(moved, block, bytes_at(place));
    release(block);
    return moved;
  }

  // Dividing first keeps the largest sizes from wrapping.
  static std::size_t units_for(std::size_t size) {
    return 1 + size / sizeof(Header) + (size % sizeof(Header) != 0 ? 1 : 0);
  }

  std::uint16_t place_of(void* block) const { return static_cast<Header*>(block) - arena.data() - 1; }
  std::size_t bytes_at(std::uint16_t place) const { return (arena[place].units - 1) * sizeof(Header); }
  std::uint16_t& link_of(std::uint16_t place) { return place == kNoBlock ? first_free : arena[place].next; }

  // The units that a block can have where it is.
  std::size_t room_at(std::uint16_t place, std::uint16_t free_above) const {
    return arena[place].units + (place + arena[place].units == free_above ? arena[free_above].units : 0);
  }

  std::uint16_t free_below(std::uint16_t place) const {
    std::uint16_t below = kNoBlock;
    for (std::uint16_t each = first_free; each < place; each = arena[each].next) below = each;
    return below;
  }

  void merge_upward(std::uint16_t place) {
    Header& header = arena[place];
    if (place + header.units != header.next) return;
    header.units += arena[header.next].units;
    header.next = arena[header.next].next;
  }

  // Hands out the start of a free block, and points `link` at the rest.
  void* take(std::uint16_t& link, std::uint16_t place, std::size_t units) {
    Header& header = arena[place];
    const auto rest = static_cast<std::uint16_t>(header.units - units);
    if (rest != 0) arena[place + units] = {rest, header.next};
    link = rest != 0 ? place + units : header.next;
    header.units = units;
    return &header + 1;
  }

  std::array<Header, kUnits> arena;
  std::uint16_t first_free;
};

}  // namespace first_fit
