#include "machine/starter/inputs.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "support/text.hpp"

namespace listcheck::detail::starter {
namespace {

// But for the changed register itself, which a routine may simply keep.
bool is_same(const Run& one, const Run& other, Place changed) {
  const auto same_access = [](const Access& a, const Access& b) {
    return a.address == b.address && (!a.is_write || a.byte == b.byte);
  };
  auto registers = other.exit;
  if (changed.kind == Place::Kind::reg) registers[changed.at] = one.exit[changed.at];
  return one.steps == other.steps && one.exit == registers && one.carry == other.carry &&
         one.zero == other.zero &&
         std::equal(one.accesses.begin(), one.accesses.end(), other.accesses.begin(), other.accesses.end(),
                    same_access);
}

std::vector<Address> footprint(const Run& run) {
  return run.returned() ? run.written() : run.read_before_written();
}

}  // namespace

std::vector<Place> register_places(Cpu cpu) {
  std::vector<Place> places;
  for (std::size_t at = 0; at < register_names(cpu).size(); ++at)
    places.push_back({Place::Kind::reg, static_cast<std::uint16_t>(at)});
  return places;
}

std::vector<Place> passing_places(Cpu cpu, const Run& run) {
  std::vector<Place> places = register_places(cpu);
  for (std::uint16_t offset = 0; offset < kMostStacked; ++offset) {
    if ((run.stacked_read >> offset & 1) != 0) places.push_back({Place::Kind::stack, offset});
  }
  return places;
}

std::vector<Influence> influences(const Context& context, const Snapshot& memory, Entry routine,
                                  std::span<const Setting> settings, std::span<const Address> variables) {
  std::vector<Setting> given(settings.begin(), settings.end());
  const auto call = [&] {
    context.testbed.restore(memory);
    return context.testbed.call(routine, given, 0, context.most_steps());
  };
  const Run plain = call();
  std::vector<Place> places = passing_places(context.testbed.cpu(), plain);
  for (const Address address : variables) places.push_back({Place::Kind::memory, address});

  std::vector<Influence> found;
  given.emplace_back();
  for (const Place place : places) {
    std::uint8_t byte = place.kind == Place::Kind::memory ? memory.bytes[place.at] : 0;
    for (const Setting& setting : settings) byte = setting.place == place ? setting.byte : byte;
    const auto once = static_cast<std::uint8_t>(byte + 1), twice = static_cast<std::uint8_t>(byte + 2);
    given.back() = {place, once};
    const Run first = call();
    given.back() = {place, twice};
    const Run second = call();
    if (is_same(plain, first, place) && is_same(plain, second, place)) continue;
    Influence influence{place};
    for (const Address address : first.written()) {
      const Port cell{{Place::Kind::memory, address}};
      if (first.left_in(cell) == once && second.left_in(cell) == twice) influence.copies.push_back(address);
    }
    // A value of 0 may be refused, which does not make it a list.
    influence.selects = footprint(first) != footprint(second) ||
                        (influence.copies.empty() && footprint(plain) != footprint(first));
    found.push_back(std::move(influence));
  }
  return found;
}

bool may_hold_argument(const Context& context, Address address) {
  const Survey& survey = context.survey;
  if (address < survey.rom_end) return false;
  return !survey.code.loaded[address] || survey.label_at(address) != nullptr ||
         survey.label_at(address - 1) != nullptr;
}

std::vector<Port> wide_ports(Cpu cpu, std::span<const Place> places, bool needs_both) {
  const auto has = [&](Place place) { return std::count(places.begin(), places.end(), place) != 0; };
  std::vector<Port> ports;
  const auto add = [&](Place low, Place high) {
    const bool fits = needs_both ? has(low) && has(high) : has(low) || has(high);
    if (fits && std::count(ports.begin(), ports.end(), Port{low, high}) == 0) ports.push_back({low, high});
  };
  const std::vector<Place> registers = register_places(cpu);
  if (is_6502(cpu)) {
    for (const Place low : registers) {
      for (const Place high : registers) {
        if (low != high) add(low, high);
      }
    }
  } else {
    // HL, DE and BC, and then IX and IY.
    for (const std::size_t high : {5, 3, 1, 7, 9}) {
      if (high < registers.size()) add(registers[high + 1], registers[high]);
    }
  }
  for (const Place low : places) {
    const Place high{low.kind, static_cast<std::uint16_t>(low.at + 1)};
    if (low.kind != Place::Kind::reg && has(high)) add(low, high);
  }
  return ports;
}

bool is_high_half(Cpu cpu, const Binding& binding, Place place) {
  std::vector<Place> places{place};
  for (const Input& input : binding.inputs) places.push_back(input.port.low);
  const std::vector<Port> ports = wide_ports(cpu, places, true);
  return std::any_of(ports.begin(), ports.end(), [&](const Port& port) { return port.high == place; });
}

std::vector<Setting> everywhere(Cpu cpu, unsigned number) {
  std::vector<Setting> settings;
  for (const Place place : register_places(cpu)) {
    const bool is_high = number > 0xFF && place.at % 2 == 1;
    settings.push_back({place, static_cast<std::uint8_t>(is_high ? number >> 8 : number)});
  }
  return settings;
}

std::string place_names(const Survey& survey, Cpu cpu, std::span<const Place> places) {
  std::vector<std::string> names;
  for (const Place place : places) {
    names.push_back(place.kind == Place::Kind::reg     ? std::string(register_names(cpu)[place.at])
                    : place.kind == Place::Kind::stack ? fmt::format("stacked byte {}", place.at)
                                                       : survey.spell_address(place.at));
  }
  return names.empty() ? "nothing" : join(names, ", ");
}

std::string why_no_return(const Survey& survey, const Run& run) {
  const std::string where = survey.spell_address(run.last_pc);
  if (run.end == Run::End::crashed)
    return fmt::format("it crashed at {}; if start-up code must run first, [boot] runs it", where);
  return fmt::format(
      "it was still running at {}; [stubs] passes over a routine that waits for hardware, [boot] runs "
      "start-up code, and 'until' ends a call that never returns",
      where);
}

}  // namespace listcheck::detail::starter
