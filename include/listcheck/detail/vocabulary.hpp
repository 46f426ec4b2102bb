#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <listcheck/detail/glue.hpp>

LISTCHECK_DETAIL_BEGIN_GLUE
namespace listcheck::detail {

// A handle, value, key or size, as the subject stores it.
using Word = std::uint64_t;

// A node's position in the pool, 0 to capacity - 1.
using Slot = std::uint16_t;
inline constexpr Slot kNoSlot = 0xFFFF;

inline constexpr std::uint32_t kMostNodes = 65535;
inline constexpr std::uint32_t kMostLists = 4096;
inline constexpr std::uint32_t kMostOperationNames = 255;
// Of array lists, lists times capacity.
inline constexpr std::uint32_t kMostEntries = 1 << 22;

// The first three are made of nodes that the subject has too. In the others a slot is the model's own: it
// stands for an item, an entry or a block.
enum class ModelKind : std::uint32_t { lists, pool, map, sequence, table, allocator };

// In order of precedence: the first that a step breaks is the failure's signature.
enum class Property : std::uint32_t {
  crash,
  termination,
  stack,
  stray_write,
  uninitialised_read,
  sentinel,
  capacity,
  root,
  order,
  link_symmetry,
  ownership,
  value,
  count,
  result,
  kept_register,
  assertion,
  cycles,
  interrupt,
};
inline constexpr std::size_t kPropertyCount = 18;

// What can be read from a subject, and what each is indexed by.
enum class Field : std::uint32_t {
  // Slot. The reserved nodes follow the usable ones. In a sequence or a table, the subject's own position.
  next,
  prev,
  value,
  key,
  used,       // always read as 0 or 1
  free_next,  // only where the free list has a link of its own; otherwise it uses `next`
  free_prev,
  // List.
  head,
  tail,
  size,
  // list * capacity + index.
  entry,
  // Index.
  free_entry,
  // 0.
  live_count,  // also the size of a sequence or a table
  free_head,
  free_tail,
  free_size,
};
inline constexpr std::size_t kFieldCount = 16;
inline constexpr std::array<Field, kFieldCount> kAllFields = [] {
  std::array<Field, kFieldCount> fields{};
  for (std::size_t index = 0; index < kFieldCount; ++index) fields[index] = static_cast<Field>(index);
  return fields;
}();

constexpr bool is_node_field(Field field) { return field <= Field::free_prev; }

template <class Enum>
class EnumSet {
 public:
  constexpr EnumSet() = default;
  constexpr EnumSet(std::initializer_list<Enum> members) {
    for (const Enum member : members) add(member);
  }

  constexpr void add(Enum member) { bits_ |= bit(member); }
  constexpr void add_if(bool condition, Enum member) { bits_ |= condition ? bit(member) : 0; }
  constexpr bool has(Enum member) const { return (bits_ & bit(member)) != 0; }
  constexpr bool empty() const { return bits_ == 0; }
  constexpr Enum first() const { return static_cast<Enum>(std::countr_zero(bits_)); }

  constexpr EnumSet operator|(EnumSet other) const { return EnumSet(Bits{bits_ | other.bits_}); }
  constexpr EnumSet operator&(EnumSet other) const { return EnumSet(Bits{bits_ & other.bits_}); }
  constexpr EnumSet operator-(EnumSet other) const { return EnumSet(Bits{bits_ & ~other.bits_}); }
  constexpr EnumSet& operator|=(EnumSet other) { return *this = *this | other; }
  constexpr bool operator==(const EnumSet&) const = default;

  // A set is its own iterator, in the order of the enumeration.
  constexpr EnumSet begin() const { return *this; }
  constexpr EnumSet end() const { return {}; }
  constexpr Enum operator*() const { return first(); }
  constexpr void operator++() { bits_ &= bits_ - 1; }

 private:
  struct Bits {
    std::uint32_t bits;
  };
  constexpr explicit EnumSet(Bits raw) : bits_(raw.bits) {}
  static constexpr std::uint32_t bit(Enum member) {
    return std::uint32_t{1} << static_cast<unsigned>(member);
  }

  std::uint32_t bits_ = 0;
};

using PropertySet = EnumSet<Property>;

constexpr Word all_ones(std::uint32_t bits) { return bits >= 64 ? ~Word{0} : (Word{1} << bits) - 1; }

}  // namespace listcheck::detail
LISTCHECK_DETAIL_END_GLUE
