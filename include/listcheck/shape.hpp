// The words that describe a subject. Include <listcheck/listcheck.hpp> to write one.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace listcheck {

enum class Links : std::uint32_t {
  linear,     // both ends are null
  ring,       // the last node links to the first, and the first back to the last
  half_ring,  // only the head's prev names the tail
};

enum class Order : std::uint32_t { ascending, descending };
enum class Ties : std::uint32_t { after, before, any };
enum class Reuse : std::uint32_t { any, lifo, fifo };
enum class Duplicates : std::uint32_t { never_tried, refuse, replace };

// What an insertion does at the capacity.
enum class WhenFull : std::uint32_t {
  refuse,      // it fails, and changes nothing
  grow,        // it is never tried: the capacity only bounds the search
  drop_front,  // it first drops that end of its list
  drop_back,
  drop_any,  // it first drops a node of the subject's choice
};

// What the model holds after init: nothing, or whatever init left.
enum class Start : std::uint32_t { empty, adopt };

// Wrong calls that a subject claims to survive unchanged. Combine them with |.
enum class Misuse : std::uint32_t { none = 0, free_node = 1, null = 2, wrong_list = 4, live_node = 8 };

constexpr Misuse operator|(Misuse left, Misuse right) {
  return static_cast<Misuse>(static_cast<unsigned>(left) | static_cast<unsigned>(right));
}

// New members only ever join at the end, so that designated initialisers keep compiling.
struct Shape {
  std::uint32_t capacity = 0;  // usable nodes
  std::uint32_t lists = 1;     // for a map, its buckets
  std::int64_t first = 0;      // integer handles are first, first + stride, ...
  std::int64_t null = 0;
  std::int64_t stride = 1;
  Links links = Links::linear;
  Order order = Order::ascending;  // of insert_sorted
  Ties ties = Ties::after;
  Reuse reuse = Reuse::any;
  Duplicates duplicates = Duplicates::never_tried;
  Misuse tolerates = Misuse::none;  // by remove or free; live_node, by insertions
  std::uint32_t value_bits = 8;
  std::uint32_t key_bits = 8;
  bool caller_nodes = false;        // inserting operations are handed the node, as in an intrusive list
  bool value_from_subject = false;  // the model adopts the value that a new node holds
  bool allow_stale_tail = false;    // an empty list's tail may hold anything
  std::string_view skip = {};       // properties not to check: "order, count"
  WhenFull when_full = WhenFull::refuse;
  Start start = Start::empty;
};

// In place of a Shape, for a structure that is known by its values: a ring buffer, a packed array, a heap.
struct SequenceShape {
  std::uint32_t capacity = 0;
  std::uint32_t value_bits = 8;
  WhenFull when_full = WhenFull::refuse;
  bool any_order = false;           // only which values it holds counts
  Order sorted = Order::ascending;  // for sort and insert_sorted
  std::string_view skip = {};
};

// The same for values by key, whose entries may move at any time.
struct TableShape {
  std::uint32_t capacity = 0;
  std::uint32_t key_bits = 8;
  std::uint32_t value_bits = 8;
  Duplicates duplicates = Duplicates::never_tried;
  WhenFull when_full = WhenFull::refuse;
  std::string_view skip = {};
};

// The same for an allocator of blocks of any size.
struct ArenaShape {
  std::uint64_t least_size = 1;  // what may be asked for
  std::uint64_t most_size = 0xFFFF;
  std::uint64_t align = 1;
  std::optional<std::uint64_t> largest = {};  // an arena with no live block must grant this much
  std::optional<std::uint64_t> slack = {};    // a request must be granted if a gap holds this much more
  std::uint32_t blocks = 512;                 // the search keeps no more than this many live
  std::string_view skip = {};
};

// What an adapter's `admits` is asked before an operation, and its `ensures` after one.
struct Context {
  std::string_view operation;
  int list = 0;
  int from = 0;
  // Handles, as numbers. In `ensures`, `node` is also the one that was allocated, popped or found.
  std::uint64_t node = 0;
  std::uint64_t at = 0;
  std::uint64_t value = 0;
  std::uint64_t key = 0;
  std::uint32_t live = 0;
  std::uint32_t length = 0;    // of `list`
  bool failed = false;         // in `ensures`: it was full or empty, or found nothing
  std::uint32_t position = 0;  // in a sequence
  std::uint64_t size = 0;      // of a block
  std::uint64_t old_size = 0;  // that the block had before the call
};

}  // namespace listcheck
