#include "search/prove/state_record.hpp"

namespace listcheck::detail {
namespace {

using PackedStep = std::array<std::uint8_t, (3 + kVariableCount) * kLongestVarint>;

}  // namespace

void StateRecord::append(std::string& records, StateId parent, const Step& step, StateBytes state) {
  PackedStep packed;
  std::uint8_t* end = packed.data();
  put_varint(end, step.operation);
  put_varint(end, step.noise);
  Word present = 0;
  for (std::size_t index = 0; index < kVariableCount; ++index)
    present |= Word{step.words[index] != 0} << index;
  put_varint(end, present);
  for (const Word word : step.words) {
    if (word != 0) put_varint(end, word);
  }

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
  Step step{.operation = static_cast<std::uint32_t>(take_varint(in)),
            .noise = static_cast<std::uint32_t>(take_varint(in))};
  const Word present = take_varint(in);
  for (std::size_t index = 0; index < kVariableCount; ++index)
    step.words[index] = (present >> index & 1) != 0 ? take_varint(in) : 0;
  return step;
}

}  // namespace listcheck::detail
