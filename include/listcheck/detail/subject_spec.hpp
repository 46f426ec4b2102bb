#pragma once

#include <array>
#include <listcheck/detail/operation.hpp>
#include <listcheck/shape.hpp>
#include <optional>
#include <string>
#include <vector>

namespace listcheck::detail {

enum class FreeKind : std::uint32_t {
  unknown,  // free nodes are known by `used`, or not checked
  list,
  stack,
  caller,
  heap,  // the subject makes its nodes, so a handle is first known when it is handed out
};

// What may be asked of an allocator, and what it promises.
struct ArenaRules {
  Word least_size = 1;
  Word most_size = 0xFFFF;
  Word align = 1;
  std::optional<Word> largest;  // an arena with no live block must grant this much
  std::optional<Word> slack;    // a request must be granted if a gap holds its size and this much more
};

// Everything about a subject that is known without running it.
struct SubjectSpec {
  std::string name;
  ModelKind model = ModelKind::lists;
  std::uint32_t capacity = 0;
  std::uint32_t reserved = 0;         // nodes that are never to be used
  std::uint32_t lists = 1;            // a map's or a table's buckets; 1 where there are none
  std::uint32_t table_slots = 0;      // where a table's fields are read by index
  std::vector<Operation> operations;  // without init

  // Bytes that a view gives each cell of a field: 1, 2, 4 or 8, enough for whatever is read or expected
  // there. 0: the field is not described.
  std::array<std::uint8_t, kFieldCount> widths{};
  // The bits of a field whose type is a signed number, and otherwise 0.
  std::array<std::uint8_t, kFieldCount> signed_bits{};

  Links links = Links::linear;
  Order order = Order::ascending;
  Ties ties = Ties::after;
  FreeKind free = FreeKind::unknown;
  Reuse reuse = Reuse::any;
  Duplicates duplicates = Duplicates::never_tried;
  WhenFull when_full = WhenFull::refuse;
  Start start = Start::empty;
  std::uint32_t value_bits = 8;
  std::uint32_t key_bits = 8;
  ArenaRules arena;
  bool any_order = false;  // of a sequence: only which values it holds counts
  bool value_from_subject = false;
  bool allow_stale_tail = false;
  bool has_payload = false;
  bool counts_destructions = false;
  bool has_destructor = false;  // so a trace can fail by ending

  bool native = false;  // its code runs in our process, so it needs containing
  bool takes_noise = false;
  PropertySet watched;  // the properties that the subject checks itself, and reports in Outcome::broken
  PropertySet skipped;
  std::vector<std::string> assumptions;  // what it was excused, in words

  std::uint32_t width_of(Field field) const { return widths[static_cast<std::size_t>(field)]; }
  bool has(Field field) const { return width_of(field) != 0; }
  bool has_nodes() const { return model <= ModelKind::map; }
  bool has_keys() const { return model == ModelKind::map || model == ModelKind::table; }
  // Whether the model takes each list's order from the subject.
  bool order_is_free() const { return model == ModelKind::map || skipped.has(Property::order); }
  // Whether the capacity only bounds the search, so that no allocation is tried once it is reached.
  bool stops_at_capacity() const {
    if (when_full != WhenFull::refuse) return when_full == WhenFull::grow;
    return free >= FreeKind::caller || skipped.has(Property::capacity);
  }
  // Whether a list can be read from its start to its end.
  bool shows_order() const {
    return model != ModelKind::pool && (has(Field::entry) || (has(Field::head) && has(Field::next)));
  }
  Field free_link() const { return has(Field::free_next) ? Field::free_next : Field::next; }

  std::uint32_t cells_of(Field field) const {
    if (!has(field)) return 0;
    if (is_node_field(field)) return table_slots != 0 ? table_slots : capacity + reserved;
    if (field <= Field::size) return lists;
    return field == Field::entry ? lists * capacity : field == Field::free_entry ? capacity : 1;
  }
};

}  // namespace listcheck::detail
