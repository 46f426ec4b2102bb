#include "machine/run/explain.hpp"

#include <fmt/core.h>

#include "machine/run/listing.hpp"
#include "support/text.hpp"

namespace listcheck::detail {
namespace {

constexpr std::size_t kMostBytesShown = 8;

std::string explain_crash(const Machine& machine, const Incident& incident) {
  const Descriptor& descriptor = machine.descriptor();
  if (incident.kind == Incident::Kind::illegal) {
    return fmt::format("{} is no instruction that the {} can run", explain_instruction(machine, incident.pc),
                       name_of(descriptor.cpu));
  }
  if (incident.kind == Incident::Kind::broke)
    return explain_instruction(machine, incident.pc) + " has no handler";
  const bool was_entry = incident.pc.address() + 1U == machine.board().stacks.top;
  return fmt::format(
      "{} leads to {}, where no code is loaded; if a routine belongs there, add its image, or "
      "list it under [stubs]",
      was_entry ? "the call" : explain_instruction(machine, incident.pc),
      place_name(descriptor, incident.address));
}

std::string explain_termination(const Machine& machine, const Incident& incident) {
  if (incident.kind == Incident::Kind::halted) {
    return explain_instruction(machine, incident.pc) + " stops the CPU, and no interrupt comes to wake it";
  }
  return fmt::format("still running after {} cycles, at {}", with_commas(incident.expected),
                     explain_instruction(machine, incident.pc));
}

// SDCC's Z80 code has the caller pop where the result has 32 bits.
std::string stub_advice(const Descriptor& descriptor) {
  const auto pops = [](const Stub& stub) { return stub.stacked.callee_pops && stub.stacked.bytes != 0; };
  if (is_6502(descriptor.cpu) || descriptor.cpu == Cpu::sm83 ||
      std::none_of(descriptor.stubs.begin(), descriptor.stubs.end(), pops))
    return "";
  return "; if a stub stands for a C function that gives 32 bits, give it returns = \"u32\"";
}

std::string explain_stack(const Machine& machine, const Incident& incident) {
  if (incident.kind == Incident::Kind::wild_return) {
    return fmt::format("{} returns to {}, an address that no call pushed: pushes and pops do not match",
                       explain_instruction(machine, incident.pc),
                       place_name(machine.descriptor(), incident.address));
  }
  const auto excess = static_cast<std::int16_t>(incident.expected - incident.found);
  return fmt::format(
      "{} came back as ${:04X}, not ${:04X}: {} too {} popped",
      incident.kind == Incident::Kind::c_stack_moved ? "the C stack pointer" : "the stack pointer",
      incident.found, incident.expected, counted(std::abs(excess), "byte"), excess > 0 ? "few" : "many");
}

std::string explain_stray_write(const Machine& machine, const Incident& incident) {
  const bool is_rom = machine.memory().region(incident.address) == Memory::Region::rom;
  return fmt::format(
      "{} writes ${:02X} to {}, {}", explain_instruction(machine, incident.pc, incident.address),
      incident.found, place_name(machine.descriptor(), incident.address),
      is_rom && machine.descriptor().hardware.is_given() ? "which is ROM, and no register of the mapper"
      : is_rom ? "which is rom; if that is a mapper's register, list it in [memory] ignore_writes"
               : "which is not writable; if that write is meant, add it to [memory] writable");
}

std::string explain_uninitialised_read(const Machine& machine, const Incident& incident) {
  const Descriptor& descriptor = machine.descriptor();
  if (is_6502(descriptor.cpu) && !descriptor.hardware.is_given() && incident.address.address() <= 1) {
    return fmt::format(
        "{} reads {}, which nothing loaded or wrote; {} (docs/banks.md), or else list it in [memory] zeroed",
        explain_instruction(machine, incident.pc), place_name(descriptor, incident.address),
        descriptor.cpu == Cpu::wdc65c02
            ? "on a Commander X16 $00 and $01 select the banks, so give machine = \"x16\""
            : "on a C64 $00 and $01 are the 6510's port, so give a 'machine' that has it");
  }
  return fmt::format(
      "{} reads {}, which nothing loaded or wrote; if start-up code clears it, list it in [memory] "
      "zeroed; if it is hardware, in io; if it is an argument, give it in 'set'",
      explain_instruction(machine, incident.pc, incident.address),
      place_name(machine.descriptor(), incident.address));
}

std::string explain_register(const Machine& machine, const Incident& incident) {
  if (incident.kind == Incident::Kind::bank_moved) {
    const auto shown = [&](Physical cell) {
      const std::string name = machine.memory().space().bank_name({incident.address.address(), cell});
      return name.empty() ? "nothing" : name;
    };
    return fmt::format(
        "'banks' is in 'keeps', but the window at ${:04X} went in showing {} and came back showing {}",
        incident.address.address(), shown(incident.address), shown(Physical{incident.found}));
  }
  const Register& kept = machine.last_procedure().keeps[incident.position];
  const auto shown = [&kept](std::uint32_t value) {
    return kept.is_flag() ? std::to_string(value) : fmt::format("${:0{}X}", value, kept.mask == 0xFF ? 2 : 4);
  };
  return fmt::format("{} is in 'keeps', but went in as {} and came back as {}", kept.name,
                     shown(incident.expected), shown(incident.found));
}

void keep_distinct(std::vector<Location>& addresses) {
  std::sort(addresses.begin(), addresses.end());
  addresses.erase(std::unique(addresses.begin(), addresses.end()), addresses.end());
  addresses.resize(std::min(addresses.size(), kMostBytesShown));
}

}  // namespace

std::string explain_instruction(const Machine& machine, Location pc, std::optional<Location> used) {
  const Descriptor& descriptor = machine.descriptor();
  const std::string text =
      machine.stub_at(pc) != nullptr
          ? "the stub"
          : "'" + disassembly(descriptor, code_at(machine.memory(), pc), std::array{pc, used.value_or(pc)}) +
                "'";
  return text + " at " + code_place_name(descriptor, pc);
}

std::string explain_incident(const Machine& machine, Property property) {
  if (!machine.board().incidents.broken().has(property)) return "";
  const Incident& incident = machine.board().incidents.of(property);
  switch (property) {
    case Property::crash: return explain_crash(machine, incident);
    case Property::termination: return explain_termination(machine, incident);
    case Property::stack: return explain_stack(machine, incident) + stub_advice(machine.descriptor());
    case Property::stray_write: return explain_stray_write(machine, incident);
    case Property::uninitialised_read: return explain_uninitialised_read(machine, incident);
    case Property::kept_register: return explain_register(machine, incident);
    case Property::cycles:
      return fmt::format("it took {}, and 'max_cycles' is {}", counted(incident.found, "cycle"),
                         with_commas(incident.expected));
    default: return "";
  }
}

std::string explain_condition(const Machine& machine, std::string_view key, const Formula& condition) {
  const Frame& frame = machine.frame();
  std::vector<std::string> values;
  for (std::uint32_t variable = 0; variable < slot::kNames.size(); ++variable) {
    if (!condition.value.uses(variable)) continue;
    values.push_back(fmt::format("{}={}", slot::name_of(variable, machine.descriptor().spec.model),
                                 frame.slots[variable]));
  }
  std::uint32_t own = slot::kFirstOwn;
  for (const std::string& name : machine.last_procedure().variables) {
    if (condition.value.uses(own)) values.push_back(fmt::format("{}={}", name, frame.slots[own]));
    ++own;
  }
  for (std::uint32_t each = slot::kSp; each < slot::kFixed; ++each) {
    if (!condition.value.uses(each)) continue;
    values.push_back(register_values(machine.descriptor().cpu, frame.slots));
    break;
  }
  const auto olds = static_cast<std::uint32_t>(machine.last_procedure().olds.size());
  for (std::uint32_t old = slot::kFirstOld; old < slot::kFirstOld + olds && values.size() < kMostBytesShown;
       ++old) {
    if (condition.value.uses(old)) values.push_back(fmt::format("old(...)={}", frame.slots[old]));
  }
  std::vector<Location> addresses = condition.value.addresses(frame);
  keep_distinct(addresses);
  for (const Location address : addresses) {
    values.push_back(fmt::format("{} holds ${:02X}", place_name(machine.descriptor(), address),
                                 machine.memory().byte(address)));
  }
  return fmt::format("'{}' on line {} is false: {}{}", key, condition.line, one_line(condition.text),
                     values.empty() ? "" : "; " + join(values, ", "));
}

std::string explain_bytes(const Descriptor& descriptor, std::vector<Location> addresses,
                          std::string_view separator) {
  keep_distinct(addresses);
  std::vector<std::string> places(addresses.size());
  std::transform(addresses.begin(), addresses.end(), places.begin(),
                 [&](Location address) { return place_name(descriptor, address); });
  return join(places, separator);
}

std::string explain_places(const Machine& machine, std::vector<Location> addresses) {
  keep_distinct(addresses);
  std::vector<std::string> places;
  bool is_unwritten = !addresses.empty();
  bool drops_writes = false;
  for (std::size_t i = 0; i < addresses.size(); ++i) {
    is_unwritten = is_unwritten && machine.memory().has(addresses[i], Memory::kUnwritten);
    drops_writes = drops_writes || machine.memory().region(addresses[i]) == Memory::Region::ignored;
    if (i != 0 && addresses[i].cell() - addresses[i - 1] == 1) continue;
    places.push_back(place_name(machine.descriptor(), addresses[i]));
  }
  if (!addresses.empty() && machine.memory().region(addresses[0]) == Memory::Region::nothing)
    return join(places, " and ") + ", where the machine has no memory";
  if (drops_writes) return join(places, " and ") + ", where [memory] io or ignore_writes drops every write";
  return join(places, " and ") + (is_unwritten ? ", which nothing loaded or wrote" : "");
}

}  // namespace listcheck::detail
