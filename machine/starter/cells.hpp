// Where a field lies in memory, and how that is found from the accesses of calls.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "machine/starter/testbed.hpp"

namespace listcheck::detail::starter {

// How nodes or lists are numbered: by index, offset or address.
struct Numbering {
  int first = 0;
  int stride = 1;

  unsigned of(unsigned index) const { return static_cast<Address>(first + static_cast<int>(index) * stride); }
  std::optional<unsigned> index_of(unsigned number, unsigned count) const;
  bool needs_two_bytes(unsigned count) const { return of(0) > 0xFF || of(count - 1) > 0xFF; }
  bool operator==(const Numbering&) const = default;
};

// A byte for each node or list. With a step of 0 it is one variable.
struct Column {
  Address base = 0;
  int step = 0;

  Address at(unsigned index) const { return static_cast<Address>(base + static_cast<int>(index) * step); }
  auto operator<=>(const Column&) const = default;  // NOLINT(modernize-use-nullptr)
};

struct Cells {
  Column low;
  std::optional<Column> high;

  unsigned read(const Snapshot& memory, unsigned index = 0) const {
    return memory.bytes[low.at(index)] | (high ? memory.bytes[high->at(index)] << 8 : 0);
  }
  bool is_word() const { return high == Column{static_cast<Address>(low.base + 1), low.step}; }
  Cells moved(int distance) const;
  void mark(AddressSet& addresses, unsigned count) const;
  bool operator==(const Cells&) const = default;
};

// A call that should have read or written this value in the cell of this index. Without a value, any will do.
struct Sighting {
  const Run* run = nullptr;
  unsigned index = 0;
  std::optional<unsigned> value;
};

enum class Seen : std::uint8_t { read, written };

// Those that explain a good part of the sightings, and the most first.
std::vector<Cells> propose_cells(std::span<const Sighting> sightings, Seen seen, bool is_wide);

}  // namespace listcheck::detail::starter
