#include "search/prove/state_record.hpp"

namespace listcheck::detail {
namespace {

using PackedStep = std::array<std::uint8_t, 8 * kLongestVarint>;

}  // namespace

void StateRecord::append(std::string& records, StateId parent, const Step& step, StateBytes state) {
  // Adding one wraps each "none" to zero, which takes a single byte.
  const std::uint64_t numbers[] = {step.operation,
                                   static_cast<std::uint16_t>(step.list + 1),
                                   static_cast<std::uint16_t>(step.from + 1),
                                   static_cast<Slot>(step.slot + 1),
                                   static_cast<Slot>(step.node + 1),
                                   step.noise,
                                   step.value,
                                   step.key};
  PackedStep packed;
  std::uint8_t* end = packed.data();
  for (const std::uint64_t number : numbers) put_varint(end, number);

  const Header header{parent, static_cast<std::uint8_t>(end - packed.data()),
                      static_cast<std::uint32_t>(state.all.size()), state.counted};
  records.append(reinterpret_cast<const char*>(&header), sizeof header);
  if (!state.all.empty()) records.append(reinterpret_cast<const char*>(state.all.data()), state.all.size());
  records.append(reinterpret_cast<const char*>(packed.data()), header.step_size);
}

std::optional<StateRecord> StateRecord::first_of(std::span<const std::uint8_t> bytes) {
  if (bytes.size() < sizeof(Header)) return std::nullopt;
  const StateRecord record(bytes.data());
  const Header& header = record.header_;
  const bool is_whole = sizeof header + header.state_size + header.step_size <= bytes.size() &&
                        header.counted <= header.state_size && header.step_size <= sizeof(PackedStep);
  return is_whole ? std::optional(record) : std::nullopt;
}

Step StateRecord::step() const {
  PackedStep packed{};
  std::memcpy(packed.data(), start_ + sizeof header_ + header_.state_size, header_.step_size);
  const std::uint8_t* in = packed.data();
  Step step{.operation = static_cast<std::uint16_t>(take_varint(in))};
  for (std::uint16_t* variable : {&step.list, &step.from, &step.slot})
    *variable = static_cast<std::uint16_t>(take_varint(in) - 1);
  if (const std::uint64_t node = take_varint(in)) step.node = node_in_slot(static_cast<Slot>(node - 1));
  step.noise = static_cast<std::uint32_t>(take_varint(in));
  step.value = take_varint(in);
  step.key = take_varint(in);
  return step;
}

}  // namespace listcheck::detail
