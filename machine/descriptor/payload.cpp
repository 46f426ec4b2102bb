// The bytes of each node that are its owner's.
#include <fmt/core.h>

#include "machine/descriptor/reading.hpp"
#include "support/text.hpp"

namespace listcheck::detail {
namespace {

constexpr std::size_t kMostParts = 64;

FixedSlots slots_of(const Descriptor& descriptor, std::uint32_t index) {
  FixedSlots slots{};
  slots[slot::kIndex] = slots[slot::kList] = index;
  slots[slot::kNode] = index < descriptor.spec.capacity ? descriptor.handle(index) : 0;
  return slots;
}

// Where the ", bank" of "from..to, bank" begins.
std::size_t comma_in(std::string_view text) {
  int depth = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    depth += text[at] == '[' ? 1 : text[at] == ']' ? -1 : 0;
    if (text[at] == ',' && depth == 0 && (at == 0 || text[at - 1] != '\'')) return at;
  }
  return text.size();
}

// By cell, the field that matters there while a node is live. A free list may well run through payloads.
CellMap<std::string_view> live_fields(const Descriptor& descriptor) {
  CellMap<std::string_view> names;
  const std::vector<std::uint16_t> zeros(descriptor.hardware.space.cells());
  for (const auto& [field, name] :
       {std::pair(Field::next, "next"), std::pair(Field::prev, "prev"), std::pair(Field::value, "value"),
        std::pair(Field::key, "key"), std::pair(Field::used, "used"), std::pair(Field::head, "head"),
        std::pair(Field::tail, "tail"), std::pair(Field::size, "size")}) {
    const std::optional<Formula>& formula = descriptor.field(field);
    if (!formula || formula->value.follows_pointer()) continue;
    const SubjectSpec& subject = descriptor.spec;
    for (std::uint32_t index = 0; index < (is_node_field(field) ? subject.capacity : subject.lists);
         ++index) {
      const FixedSlots slots = slots_of(descriptor, index);
      for (const Location cell : formula->value.addresses(descriptor.frame(slots.data(), zeros.data())))
        names[cell] = name;
    }
  }
  return names;
}

// `holders` says what each cell is already for.
void read_payload_range(DescriptorReading& reading, const TomlEntry& item,
                        CellMap<std::string_view>& holders) {
  Descriptor& descriptor = reading.descriptor;
  const std::string_view text = std::string_view(scalar_of(item)).substr(0, comma_in(item.text));
  const RangeText ends = split_range(text);
  std::optional<BankInWindow> label;
  const Expression first = reading.names.compile(item, ends.first, kOfNode, &label);
  std::optional<Expression> bank;
  if (text.size() < item.text.size())
    bank = reading.names.compile(item, "byte[0" + item.text.substr(text.size()) + "]", kOfNode).load_bank();
  const Expression last = ends.last ? reading.names.compile(item, *ends.last, kOfNode) : first;
  for (std::uint32_t index = 0; index < descriptor.spec.capacity; ++index) {
    const FixedSlots slots = slots_of(descriptor, index);
    const Number from = reading.names.evaluate(item, first, slots),
                 to = reading.names.evaluate(item, last, slots);
    const auto refuse = [&](const std::string& cause) {
      fail(item, fmt::format("for the node ${:02X}, the payload {} {}", descriptor.handle(index),
                             in_quotes(text), cause));
    };
    if (from < 0 || to >= Number{kAddresses}) refuse("lies outside memory");
    if (to < from) refuse("ends before it begins");
    for (Number address = from; address <= to; ++address) {
      BankedAddress place{static_cast<std::uint16_t>(address)};
      if (bank || (label && label->window.has(address)))
        place.cell = descriptor.hardware.space.in_bank(
            address, bank ? reading.names.evaluate(item, *bank, slots) : label->bank);
      std::string_view& holder = holders[descriptor.resting.at(place)];
      if (!holder.empty()) refuse(fmt::format("covers ${:04X}, which '{}' has already", address, holder));
      holder = "payload";
      descriptor.payloads[index].push_back(place);
    }
  }
}

}  // namespace

void read_payloads(DescriptorReading& reading) {
  Descriptor& descriptor = reading.descriptor;
  const TomlEntry* payload = Table(reading.top.find("nodes"), kNodesKeys).find("payload");
  if (items_of(payload).empty()) return;
  if (items_of(payload).size() > kMostParts) fail_past_limit(*payload, "ranges", kMostParts);
  descriptor.spec.has_payload = true;
  descriptor.payload_line = payload->line;
  descriptor.payloads.resize(descriptor.spec.capacity);
  CellMap<std::string_view> holders = live_fields(descriptor);

  for (const TomlEntry& item : items_of(payload)) read_payload_range(reading, item, holders);
}

}  // namespace listcheck::detail
