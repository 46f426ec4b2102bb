// Reads the described fields out of memory, and knows which cells each address feeds, so that a step costs
// what it wrote.
#pragma once

#include <vector>

#include "machine/run/memory.hpp"
#include "machine/run/wrong_bytes.hpp"

namespace listcheck::detail {

class Fields {
 public:
  // `descriptor` must outlive this.
  explicit Fields(const Descriptor& descriptor);

  // The cells whose writes `refresh` must hear of.
  std::vector<Physical> watched() const;

  [[gnu::always_inline]] Word read(const Memory& memory, Field field, std::uint32_t index) {
    select(field, index);
    const Number value = descriptor_.field(field)->value(frame(memory));
    return field == Field::used ? Word{value != 0} : to_word(value);
  }
  std::vector<Location> addresses(const Memory& memory, Field field, std::uint32_t index);
  WrongBytes wrong_bytes_of(const Memory& memory, Field field, std::uint32_t index,
                            std::span<const Word> right);

  // Both drain the memory's log.
  void read_all(Memory& memory, View& view);
  void refresh(Memory& memory, View& view);

 private:
  // A cell that an address feeds. Where the cell is a plain byte or word, its expression need not run.
  struct Reader {
    std::uint32_t index : 24;
    Field field : 5;
    std::uint32_t width : 2;   // of that byte or word, or else 0
    std::uint32_t offset : 1;  // of the address in it
  };

  static_assert(kFieldCount <= 16);

  // Gives a cell's variables their values.
  void select(Field field, std::uint32_t index) {
    slots_[slot::kIndex] = slots_[slot::kList] = index;
    if (is_node_field(field)) {
      slots_[slot::kNode] = descriptor_.handle(index);
    } else if (field == Field::entry) {
      slots_[slot::kList] = index / descriptor_.spec.capacity;
      slots_[slot::kIndex] = index % descriptor_.spec.capacity;
    }
  }

  Frame frame(const Memory& memory) const { return descriptor_.frame(slots_.data(), memory.cells()); }
  template <class Visit>
  void for_each_fixed_read(Visit visit);
  void read_field(const Memory& memory, Field field, View& view);

  const Descriptor& descriptor_;
  FixedSlots slots_{};
  std::vector<std::uint32_t> first_reader_;  // by cell, up to the last that is read, and one more
  std::vector<Reader> readers_;
  std::vector<Field> indirect_;  // those that follow pointers: any write may move them
};

}  // namespace listcheck::detail
