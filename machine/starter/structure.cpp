#include "machine/starter/structure.hpp"

#include <algorithm>

#include "support/interrupt.hpp"

namespace listcheck::detail::starter {

const Input* Binding::find(Variable variable) const {
  const auto found = std::find_if(inputs.begin(), inputs.end(),
                                  [&](const Input& each) { return each.variable == variable; });
  return found == inputs.end() ? nullptr : &*found;
}

bool Binding::has(Place place) const {
  return std::any_of(inputs.begin(), inputs.end(), [&](const Input& each) { return each.port.has(place); });
}

std::vector<Setting> Binding::settings(const Arguments& arguments) const {
  std::vector<Setting> all = constants;
  for (const Input& input : inputs) {
    const unsigned number = input.numbering.of(static_cast<unsigned>(arguments[input.variable]));
    all.push_back({input.port.low, static_cast<std::uint8_t>(number)});
    if (input.port.high) all.push_back({*input.port.high, static_cast<std::uint8_t>(number >> 8)});
  }
  return all;
}

bool Context::is_spent() const {
  constexpr std::uint64_t kMostSteps = 40'000'000;
  return testbed.steps() > kMostSteps || is_interrupted();
}

// A routine may scan the pool, or clear it as `init` does.
std::uint32_t Context::most_steps() const {
  constexpr std::uint32_t kLeast = 8'000, kMost = 100'000;
  std::uint32_t steps = kLeast;
  for (const Run& run : start.runs) steps += run.steps;
  return std::min(steps, kMost);
}

AddressSet Structure::footprint() const {
  AddressSet addresses;
  if (model != ModelKind::lists) return addresses;
  root.mark(addresses, lists);
  if (!entries) next.mark(addresses, capacity);
  for (unsigned list = 0; entries && list < lists; ++list) entries->of(list).mark(addresses, capacity);
  if (value) value->mark(addresses, capacity);
  return addresses;
}

std::optional<Slot> Structure::slot_of(unsigned handle) const {
  const auto index = handles.index_of(handle, capacity);
  return index ? std::optional(static_cast<Slot>(*index)) : std::nullopt;
}

std::optional<std::vector<Slot>> Structure::read_list(const Snapshot& memory, unsigned list) const {
  std::vector<Slot> nodes;
  if (entries) {
    const Cells cells = entries->of(list);
    for (unsigned index = 0; index * entries->unit != root.read(memory, list); ++index) {
      const std::optional<Slot> slot = slot_of(cells.read(memory, index));
      if (!slot || index == capacity) return std::nullopt;
      nodes.push_back(*slot);
    }
    return nodes;
  }
  unsigned handle = root.read(memory, list);
  if (handle == nulls.of(list)) return nodes;
  const unsigned end = is_ring ? handle : nulls.of(list);
  do {
    const std::optional<Slot> slot = slot_of(handle);
    if (!slot || nodes.size() == capacity) return std::nullopt;
    nodes.push_back(*slot);
    handle = next.read(memory, *slot);
  } while (handle != end);
  if (root_is_tail) std::rotate(nodes.begin(), nodes.begin() + 1, nodes.end());
  return nodes;
}

const BuiltIn& built_in_of(ModelKind model, std::string_view meaning) {
  return kBuiltIns[row_of(model, meaning)];
}

bool compares_values(std::string_view meaning) {
  const std::uint32_t row = row_of(ModelKind::lists, meaning);
  if (row == kOwnRow) return false;
  const auto& parameters = kBuiltIns[row].parameters;
  return meaning == "sort" ||
         std::any_of(parameters.begin(), parameters.end(), [](const Parameter& p) { return p.is_compared; });
}

}  // namespace listcheck::detail::starter
