#include "machine/run/fields.hpp"

#include <numeric>

namespace listcheck::detail {

template <class Visit>
void Fields::for_each_fixed_read(Visit visit) {
  const std::vector<Memory::Cell> blank(kAddresses);
  for (std::size_t i = 0; i < kFieldCount; ++i) {
    const auto field = static_cast<Field>(i);
    const std::optional<Formula>& formula = descriptor_.field(field);
    if (!formula || formula->value.follows_pointer()) continue;
    const bool is_bare_byte = formula->value.load_width() == 1;
    std::vector<std::uint16_t> read(formula->value.bytes_read());
    for (std::uint32_t index = 0; index < descriptor_.spec.cells_of(field); ++index) {
      select(field, index);
      formula->value.trace({slots_.data(), blank.data()}, read.data());
      std::sort(read.begin(), read.end());
      std::for_each(read.begin(), std::unique(read.begin(), read.end()), [&](std::uint16_t address) {
        visit(address, Reader{index, field, is_bare_byte});
      });
    }
  }
}

Fields::Fields(const Descriptor& descriptor) : descriptor_(descriptor), first_reader_(kAddresses + 1) {
  for (std::size_t i = 0; i < kFieldCount; ++i) {
    const std::optional<Formula>& formula = descriptor.fields[i];
    if (formula && formula->value.follows_pointer()) roaming_.push_back(static_cast<Field>(i));
  }
  // A counting sort: each address's readers are filled in from their end.
  for_each_fixed_read([this](std::uint16_t address, Reader) { ++first_reader_[address]; });
  std::partial_sum(first_reader_.begin(), first_reader_.end(), first_reader_.begin());
  readers_.resize(first_reader_.back());
  for_each_fixed_read(
      [this](std::uint16_t address, Reader reader) { readers_[--first_reader_[address]] = reader; });
}

std::vector<std::uint16_t> Fields::watched() const {
  std::vector<std::uint16_t> all;
  for (std::uint32_t address = 0; address < kAddresses; ++address) {
    if (first_reader_[address] != first_reader_[address + 1]) all.push_back(address);
  }
  return all;
}

std::vector<std::uint16_t> Fields::addresses(const Memory& memory, Field field, std::uint32_t index) {
  if (!descriptor_.field(field)) return {};
  select(field, index);
  return descriptor_.field(field)->value.addresses({slots_.data(), memory.cells()});
}

WrongBytes Fields::wrong_bytes_of(const Memory& memory, Field field, std::uint32_t index,
                                  std::span<const Word> right) {
  if (!descriptor_.field(field)) return {};
  select(field, index);
  return wrong_bytes(
      descriptor_.field(field)->value, {slots_.data(), memory.cells()}, right,
      [field](Number value) { return field == Field::used ? Word{value != 0} : to_word(value); });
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
  memory.drain_log([&](std::uint16_t address) {
    const std::uint32_t end = first_reader_[address + 1];
    for (std::uint32_t i = first_reader_[address]; i < end; ++i) {
      const Reader reader = readers_[i];
      const Word bare = std::min<Word>(memory.byte(address), reader.field == Field::used ? 1 : 0xFF);
      view.set(reader.field, reader.index,
               reader.is_bare_byte ? bare : read(memory, reader.field, reader.index));
    }
  });
  for (const Field field : roaming_) read_field(memory, field, view);
}

}  // namespace listcheck::detail
