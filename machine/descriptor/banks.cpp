// Where images, labels and fields lie in a machine's banks.
#include <fmt/core.h>

#include <algorithm>

#include "machine/descriptor/reading.hpp"
#include "machine/hardware/mapper.hpp"
#include "support/text.hpp"

namespace listcheck::detail {
namespace {

void check_whole_fits(const Image& image, const TomlEntry& entry, const Hardware& hardware) {
  constexpr std::uint32_t kLargestUnbanked = 0x8000;
  const AddressSpace& space = hardware.space;
  const Banks* holder = space.holder_of(kind_of(image.format));
  if (holder == nullptr) {
    fail(entry, fmt::format("the machine {} has no memory that holds an image of the kind '{}'",
                            in_quotes(hardware.name), kind_of(image.format)));
  }
  for (const WholeImage::Part& part : image.whole.parts) {
    const std::size_t last = (part.offset + part.bytes.size() - 1) / holder->size;
    if (holder->has_bank(static_cast<std::int64_t>(last))) continue;
    fail(entry, fmt::format("{} has a bank {}, but the machine's {} has only {}", printable(image.name), last,
                            in_quotes(holder->name), counted(holder->count, "bank")));
  }
  const auto switches_it = [&](const Window& window) {
    return window.is_switched && &space.banks_of(window) == holder;
  };
  if (image.whole.mapper && holder->count * holder->size > kLargestUnbanked &&
      std::none_of(space.windows().begin(), space.windows().end(), switches_it)) {
    fail(entry,
         fmt::format(
             "{} has {}, but no mapper to switch them; put the mapper in its header, or name it in 'machine'",
             printable(image.name), counted(holder->count, "bank")));
  }
}

}  // namespace

void check_image_fits(const Image& image, const TomlEntry& entry, const Hardware& hardware) {
  const AddressSpace& space = hardware.space;
  if (!image.whole.parts.empty()) check_whole_fits(image, entry, hardware);
  for (const Segment& segment : image.segments) {
    if (!segment.bank) continue;
    if (const std::string fault = space.fault_in_bank(segment.address, *segment.bank); !fault.empty())
      fail(entry, printable(image.name) + ": " + fault);
    const Physical first = space.in_bank(segment.address, *segment.bank);
    const Banks& banks = *space.memory_of(first);
    if (first - banks.first + segment.bytes.size() <= std::size_t{banks.count} * banks.size) continue;
    fail(entry, fmt::format("{} runs on from bank {} past the last, {}", printable(image.name), *segment.bank,
                            banks.count - 1));
  }
}

void map_as_image_says(const Image& image, Hardware& hardware) {
  constexpr std::uint16_t kPagingPort = 0x7FFD;
  if (image.whole.port_7ffd) hardware.start.push_back({Space::port, kPagingPort, *image.whole.port_7ffd});
  const AddressSpace& space = hardware.space;
  Mapper mapper(hardware);
  for (const BusWrite write : hardware.start) mapper.write(write);
  for (const WholeImage::Mapped& mapped : image.whole.mapped) {
    const Banks& holder = *space.holder_of(kind_of(image.format));
    for (const Window& window : space.windows()) {
      const std::uint16_t first = window.range.first;
      const std::uint32_t offset = mapped.offset + first - mapped.range.first;
      if (!window.is_switched || !mapped.range.has(first) ||
          mapper.reads().cell(first) == holder.first + offset)
        continue;
      for (const BusWrite write : mapper.select(first, offset / holder.size)) hardware.start.push_back(write);
    }
  }
}

std::optional<std::uint32_t> bank_of(std::uint16_t address, const Paging& paging, const AddressSpace& space) {
  const Window* window = space.switched_at(address);
  if (window == nullptr || !paging.page) return std::nullopt;
  const Banks& banks = space.banks_of(*window);
  if (paging.page_size != 0)
    return (std::uint64_t{*paging.page} * paging.page_size + address % paging.page_size) / banks.size;
  if (*paging.page != 0) return paging.page;
  // A linker also writes 0 for a program that it takes to have no banks, and for a routine of the machine's
  // own ROM.
  const Location usual = space.at_power_on().at(address);
  if (banks.count == 0) return 0;
  if (space.memory_of(usual) != &banks || (banks.kind == Banks::Kind::rom && banks.holds.empty()))
    return std::nullopt;
  return space.bank_of(usual);
}

void check_banks_of_fields(const Descriptor& descriptor) {
  const AddressSpace& space = descriptor.hardware.space;
  for (const Field field : kAllFields) {
    const std::optional<Formula>& formula = descriptor.field(field);
    // Both arms of a `?:` are worked out, and that not taken may name any bank.
    const auto is_choice = [](const Term& term) { return term.operation == Operator::select; };
    if (!formula || field == Field::entry ||
        std::any_of(formula->value.terms().begin(), formula->value.terms().end(), is_choice))
      continue;
    const std::uint32_t count =
        is_node_field(field) ? descriptor.spec.capacity : descriptor.spec.cells_of(field);
    for (const auto& [address, bank] : formula->value.banked_loads()) {
      FixedSlots slots{};
      for (std::uint32_t index = 0; index < count && address.bytes_read() + bank.bytes_read() == 0; ++index) {
        slots[slot::kIndex] = slots[slot::kList] = index;
        if (is_node_field(field)) slots[slot::kNode] = descriptor.handle(index);
        const auto at = static_cast<std::uint16_t>(address({slots.data()}));
        const std::string fault =
            space.switched_at(at) != nullptr ? space.fault_in_bank(at, bank({slots.data()})) : "";
        if (!fault.empty())
          throw Mistake{formula->line, fmt::format("in {}: {}", in_quotes(formula->text), fault)};
      }
    }
  }
}

}  // namespace listcheck::detail
