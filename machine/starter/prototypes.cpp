#include "machine/starter/prototypes.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "machine/descriptor/abi.hpp"
#include "machine/descriptor/descriptor.hpp"

namespace listcheck::detail::starter {
namespace {

constexpr unsigned kMostArguments = 7;

Abi abi_named(std::string_view name) {
  return static_cast<Abi>(std::find(kAbiNames.begin(), kAbiNames.end(), name) - kAbiNames.begin());
}

Place place_of(Cpu cpu, std::string_view name) {
  const auto names = register_names(cpu);
  return {Place::Kind::reg,
          static_cast<std::uint16_t>(std::find(names.begin(), names.end(), name) - names.begin())};
}

// Of "a" or "hl".
Port port_of(Cpu cpu, std::string_view name) {
  if (name.size() == 1) return {place_of(cpu, name)};
  return {place_of(cpu, name.substr(1)), place_of(cpu, name.substr(0, 1))};
}

// Where a C compiler puts arguments of these sizes in bytes.
struct Passing {
  std::vector<Port> arguments;
  int popped = 0;  // by the function
};

Passing passing_of(Cpu cpu, Abi abi, std::span<const unsigned> sizes) {
  // Each argument's value is its position, by which its pieces are then known.
  std::vector<Argument> arguments;
  for (const unsigned size : sizes) {
    arguments.push_back({{static_cast<std::uint8_t>(size)},
                         Expression(Leaf::constant(static_cast<Number>(arguments.size())))});
  }
  std::vector<Assignment> pieces;
  const Stacked stacked = Convention{cpu, abi}.pass(arguments, {}, pieces);
  Passing passing{std::vector<Port>(sizes.size()), stacked.callee_pops ? stacked.bytes : 0};
  for (const Assignment& piece : pieces) {
    Port& port = passing.arguments[static_cast<std::size_t>(*piece.value.constant())];
    if (piece.target == Assignment::Target::stack) {
      port.low = {Place::Kind::stack, piece.offset};
      if (piece.bytes == 2) port.high = {Place::Kind::stack, static_cast<std::uint16_t>(piece.offset + 1)};
    } else if (piece.shift == 0) {
      port = port_of(cpu, piece.reg.name);
    } else {
      port.high = place_of(cpu, piece.reg.name);
    }
  }
  return passing;
}

bool uses_stack(const BoundRoutine& routine) {
  const std::vector<Input>& inputs = routine.binding.inputs;
  return routine.popped != 0 || std::any_of(inputs.begin(), inputs.end(), [](const Input& input) {
           return input.port.low.kind == Place::Kind::stack;
         });
}

bool passes_inputs(const Passing& passing, const BoundRoutine& routine, bool must_cover) {
  const std::vector<Port>& arguments = passing.arguments;
  const auto is_passed = [&](const Input& input) {
    return input.port.low.kind == Place::Kind::memory ||
           std::any_of(arguments.begin(), arguments.end(), [&](const Port& argument) {
             return argument.low == input.port.low &&
                    (input.port.high ? argument.high == input.port.high
                                     : !argument.high || !routine.binding.has(*argument.high));
           });
  };
  const auto is_covered = [&](Place place) {
    return place.kind == Place::Kind::memory ||
           std::any_of(arguments.begin(), arguments.end(), [&](const Port& each) { return each.has(place); });
  };
  return passing.popped == routine.popped &&
         std::all_of(routine.binding.inputs.begin(), routine.binding.inputs.end(), is_passed) &&
         (!must_cover || std::all_of(routine.live.begin(), routine.live.end(), is_covered));
}

// The shortest, and of those the narrowest.
std::optional<Prototype> prototype_of(Cpu cpu, Abi abi, const BoundRoutine& routine, bool must_cover) {
  for (unsigned count = 0; count <= kMostArguments; ++count) {
    for (unsigned wide = 0; wide < 1U << count; ++wide) {
      std::vector<unsigned> sizes;
      for (unsigned position = 0; position < count; ++position) sizes.push_back(1 + (wide >> position & 1));
      const Passing passing = passing_of(cpu, abi, sizes);
      if (passes_inputs(passing, routine, must_cover)) return passing.arguments;
    }
  }
  return std::nullopt;
}

}  // namespace

Port return_port(Cpu cpu, std::string_view abi, unsigned size) {
  // Whichever register, set alone, gives that byte of the result.
  const Expression returned = Convention{cpu, abi_named(abi)}.returned({static_cast<std::uint8_t>(size)});
  Port port;
  for (const std::string_view name : register_names(cpu)) {
    const Register reg = *find_register(cpu, name);
    FixedSlots slots{};
    slots[reg.slot] = Number{1} << reg.shift;
    const Number value = returned({slots.data()});
    if (value == 1) port.low = place_of(cpu, name);
    if (value == 0x100) port.high = place_of(cpu, name);
  }
  return port;
}

Prototypes find_prototypes(const Context& context, std::span<BoundRoutine* const> routines) {
  const Cpu cpu = context.testbed.cpu();
  std::vector<BoundRoutine*> compiled;
  std::copy_if(routines.begin(), routines.end(), std::back_inserter(compiled), [&](const BoundRoutine* each) {
    return each->is_known() && (context.is_c || uses_stack(*each));
  });
  if (compiled.empty() && !context.is_c) return {};

  // One convention can pass for the other with arguments that are never read, so fewer is better.
  Prototypes best;
  std::pair<std::size_t, int> best_merit;
  using Names = std::vector<std::string_view>;
  for (const std::string_view abi : is_6502(cpu) ? Names{"cc65"} : Names{"sdcccall1", "sdcccall0"}) {
    Prototypes found{abi};
    int arguments = 0;
    for (const BoundRoutine* routine : compiled) {
      const Abi own = abi_of_function(abi_named(abi), context.survey.table, routine->routine->label);
      const auto plain = prototype_of(cpu, own, *routine, false),
                 whole = prototype_of(cpu, own, *routine, true);
      if (!plain) continue;
      found.of[routine->routine] = whole.value_or(*plain);
      arguments += static_cast<int>(plain->size());
    }
    const std::pair merit(found.of.size(), -arguments);
    if (!best.abi.empty() && merit <= best_merit) continue;
    best = std::move(found);
    best_merit = merit;
  }

  for (BoundRoutine* routine : compiled) {
    const auto prototype = best.of.find(routine->routine);
    if (prototype == best.of.end()) {
      if (uses_stack(*routine))
        routine->doubt = fmt::format("it pops {} bytes, which fits no prototype under {}; another 'abi' may",
                                     routine->popped, best.abi);
      continue;
    }
    std::vector<Setting>& constants = routine->binding.constants;
    for (const Port& argument : prototype->second) {
      for (const std::optional<Place>& place : {std::optional(argument.low), argument.high}) {
        const auto is_set = [&](const Setting& each) { return each.place == place; };
        if (place && !routine->binding.has(*place) &&
            std::none_of(constants.begin(), constants.end(), is_set))
          constants.push_back({*place, 0});
      }
    }
  }
  return best;
}

}  // namespace listcheck::detail::starter
