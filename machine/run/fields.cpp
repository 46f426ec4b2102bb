#include "machine/run/fields.hpp"

#include <numeric>

namespace listcheck::detail {

template <class Visit>
void Fields::for_each_fixed_read(Visit visit) {
  const std::vector<Memory::Cell> blank(descriptor_.hardware.space.cells());
  for (std::size_t i = 0; i < kFieldCount; ++i) {
    const auto field = static_cast<Field>(i);
    const std::optional<Formula>& formula = descriptor_.field(field);
    if (!formula || formula->value.follows_pointer()) continue;
    std::vector<Location> read(formula->value.bytes_read());
    for (std::uint32_t index = 0; index < descriptor_.spec.cells_of(field); ++index) {
      select(field, index);
      formula->value.trace(descriptor_.frame(slots_.data(), blank.data()), read.data());
      std::uint32_t width = formula->value.load_width();
      // The halves of a word may lie in different banks.
      if (width == 2 && read[1].cell() - read[0].cell() != 1) width = 0;
      std::sort(read.begin(), read.end());
      std::for_each(read.begin(), std::unique(read.begin(), read.end()), [&](Location address) {
        visit(index_of(address), Reader{index, field, width, width == 2 && address == read[1]});
      });
    }
  }
}

Fields::Fields(const Descriptor& descriptor) : descriptor_(descriptor), first_reader_(1) {
  for (std::size_t i = 0; i < kFieldCount; ++i) {
    const std::optional<Formula>& formula = descriptor.fields[i];
    if (formula && formula->value.follows_pointer()) indirect_.push_back(static_cast<Field>(i));
  }
  // A counting sort: each address's readers are filled in from their end.
  for_each_fixed_read([this](std::uint32_t cell, Reader) {
    if (cell + 2 > first_reader_.size()) first_reader_.resize(cell + 2);
    ++first_reader_[cell];
  });
  std::partial_sum(first_reader_.begin(), first_reader_.end(), first_reader_.begin());
  readers_.resize(first_reader_.back());
  for_each_fixed_read(
      [this](std::uint32_t cell, Reader reader) { readers_[--first_reader_[cell]] = reader; });
}

std::vector<Physical> Fields::watched() const {
  std::vector<Physical> all;
  for (std::uint32_t cell = 0; cell + 1 < first_reader_.size(); ++cell) {
    if (first_reader_[cell] != first_reader_[cell + 1]) all.push_back(Physical{cell});
  }
  for (const Block part : descriptor_.handles.arena) {
    for (Word address = part.address; address < part.end(); ++address)
      all.push_back(descriptor_.in_arena(address));
  }
  return all;
}

std::vector<Location> Fields::addresses(const Memory& memory, Field field, std::uint32_t index) {
  if (!descriptor_.field(field)) return {};
  select(field, index);
  return descriptor_.field(field)->value.addresses(frame(memory));
}

WrongBytes Fields::wrong_bytes_of(const Memory& memory, Field field, std::uint32_t index,
                                  std::span<const Word> right) {
  if (!descriptor_.field(field)) return {};
  select(field, index);
  return wrong_bytes(descriptor_.field(field)->value, frame(memory), right, [field](Number value) {
    return field == Field::used ? Word{value != 0} : to_word(value);
  });
}

void Fields::read_field(const Memory& memory, Field field, View& view) {
  const std::uint32_t count = descriptor_.spec.cells_of(field);
  for (std::uint32_t index = 0; index < count; ++index) view.set(field, index, read(memory, field, index));
}

void Fields::read_all(Memory& memory, View& view) {
  memory.drain_log();
  for (std::size_t i = 0; i < kFieldCount; ++i) read_field(memory, static_cast<Field>(i), view);
}

void Fields::refresh(Memory& memory, View& view) {
  memory.drain_log([&](Physical cell) {
    const std::uint32_t end = first_reader_[index_of(cell) + 1];
    for (std::uint32_t i = first_reader_[index_of(cell)]; i < end; ++i) {
      const Reader reader = readers_[i];
      Word value = memory.byte(cell);
      if (reader.width == 2) {
        const Physical low = cell + -std::int64_t{reader.offset};
        value = memory.byte(low) | memory.byte(low + 1) << 8;
      } else if (reader.width == 0) {
        value = read(memory, reader.field, reader.index);
      }
      view.set(reader.field, reader.index, reader.field == Field::used ? Word{value != 0} : value);
    }
  });
  for (const Field field : indirect_) read_field(memory, field, view);
}

}  // namespace listcheck::detail
