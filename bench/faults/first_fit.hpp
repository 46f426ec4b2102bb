#pragma once

#include <utility>

#include "bench/faults/planted.hpp"
#include "impls/first-fit/adapter.hpp"

namespace bench {

// It also counts its blocks, and starts afresh when the last is freed.
struct CountingHeap : first_fit::Heap<4096> {
  void* allocate(std::size_t size) {
    void* const block = search(size);
    if (block != nullptr) ++blocks;
    return block;
  }

  void release(void* block) {
    put_back(place_of(block));
    --blocks;
    if (has("first-fit/counts-blocks-in-a-byte") && blocks % 256 == 0) init();
  }

  void* reallocate(void* block, std::size_t size) {
    const std::uint16_t place = place_of(block);
    std::uint16_t& link = link_of(free_below(place));
    const std::size_t units = units_for(size);
    if (units > room_at(place, link)) return move(block, size);
    arena[place].next = link;
    if (!has("first-fit/shrink-does-not-merge") || units > arena[place].units) merge_upward(place);
    return take(link, place, units);
  }

  void* search(std::size_t size) {
    const std::size_t units =
        has("first-fit/rounding-wraps") ? 1 + ((size + 3) & 0xFFFF) / 4 : units_for(size);
    std::uint16_t* link = &first_free;
    for (int passed = 0; *link != first_fit::kNoBlock && arena[*link].units < units;
         link = &arena[*link].next) {
      if (has("first-fit/four-tries") && ++passed == 4) return nullptr;
    }
    if (*link == first_fit::kNoBlock) return nullptr;
    const bool unlinks_from_head = has("first-fit/exact-fit-unlinks-head") && arena[*link].units == units;
    return take(unlinks_from_head ? first_free : *link, *link, units);
  }

  void put_back(std::uint16_t place) {
    const std::uint16_t below = free_below(place);
    const bool joins_below = below != first_fit::kNoBlock && below + arena[below].units == place;
    arena[place].next = std::exchange(link_of(below), place);
    if (!has("first-fit/merges-one-side") || !joins_below) merge_upward(place);
    if (joins_below) merge_upward(below);
  }

  void* move(void* block, std::size_t size) {
    const std::uint16_t place = place_of(block);
    void* const moved = search(size);
    if (moved == nullptr) return nullptr;
    std::memmove(moved, block, bytes_at(place) & (has("first-fit/copies-255-bytes") ? 0xFF : 0xFFFF));
    put_back(place);
    return moved;
  }

  int blocks = 0;
};

using PlantedFirstFit = first_fit::Adapter<CountingHeap>;

}  // namespace bench
