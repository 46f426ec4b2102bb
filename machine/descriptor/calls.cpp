// What goes into a call and comes out of it: `set`, `args` and `returns`, in a step or in a stub.
#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "machine/descriptor/reading.hpp"
#include "machine/hardware/mapper.hpp"
#include "support/nearest.hpp"
#include "support/text.hpp"

namespace listcheck::detail {
namespace {

constexpr std::size_t kMostArguments = 16;
constexpr Number kMostPops = 255;

std::optional<Abi> abi_of(const DescriptorReading& reading, const TomlEntry* own, std::string_view function) {
  if (own != nullptr) return read_abi(*own, reading.descriptor.cpu);
  if (!reading.abi) return std::nullopt;
  return abi_of_function(*reading.abi, reading.descriptor.symbols, function);
}

// `bytes` are those of the value that travels in registers.
Convention convention(const DescriptorReading& reading, std::optional<Abi> abi, const TomlEntry& user,
                      unsigned bytes = 0) {
  if (!abi) {
    fail(user, fmt::format("{} needs an 'abi' at the top or beside it, such as cc65, sdcccall0 or sdcccall1; "
                           "assembly takes 'set'",
                           in_quotes(user.key)));
  }
  Convention found{reading.descriptor.cpu, *abi};
  if (!is_of_cc65(*abi) || bytes != 4) return found;
  if (!reading.names.find("sreg"))
    fail(user, "32 bits need cc65's label 'sreg'; give it in [constants] if the symbols lack it");
  found.sreg = reading.names.address(user, "sreg");
  return found;
}

void check_c_stack(const DescriptorReading& reading, const TomlEntry& user, const Stacked& stacked) {
  if (stacked.bytes == 0 || !stacked.on_c_stack || reading.descriptor.memory.c_stack_pointer) return;
  fail(user,
       "stacked arguments need cc65's zero-page label 'sp' or 'c_sp'; give it in [constants] if the "
       "symbols lack it");
}

CType read_type(const TomlEntry& entry, std::string_view word) {
  if (const auto type = find_c_type(word)) return *type;
  fail_within(entry, fmt::format("{} is no type; the types are {}", in_quotes(word), kCTypeNames));
}

// A stub has no `place`: only its types matter.
std::vector<Argument> read_arguments(const DescriptorReading& reading, std::optional<Abi> abi,
                                     const TomlEntry& entry, const Place* place) {
  if (abi == Abi::z88dk_fastcall && items_of(&entry).size() > 1)
    fail(entry, "a z88dk-fastcall function has one argument at most");
  if (items_of(&entry).size() > kMostArguments) fail_past_limit(entry, "arguments", kMostArguments);
  std::vector<Argument> arguments;
  for (const TomlEntry& item : items_of(&entry)) {
    const std::string_view text = trim(text_of(item));
    const std::size_t gap = std::min(text.find_first_of(" \t\n("), text.size());
    Argument argument{read_type(item, text.substr(0, gap))};
    if (argument.type.bytes == 0 || (place != nullptr && gap == text.size())) {
      fail(item, "an argument is a type and an expression, such as \"u8 list\"");
    }
    if (place != nullptr) argument.value = reading.names.compile(item, text.substr(gap), *place);
    arguments.push_back(std::move(argument));
  }
  return arguments;
}

CType read_result(const TomlEntry* returns) {
  return returns != nullptr ? read_type(*returns, trim(text_of(*returns))) : CType{};
}

// byte[...], word[...], port[...] or nextreg[...].
Assignment read_place(const DescriptorReading& reading, const TomlEntry& entry, const Place& place) {
  const std::size_t open = entry.key.find('[');
  const std::string word = lower_case(trim(std::string_view(entry.key).substr(0, open)));
  const Cpu cpu = reading.descriptor.cpu;
  const bool is_memory = word != "port" && word != "nextreg";
  const Expression target =
      reading.names.compile(entry, is_memory ? entry.key : "byte" + entry.key.substr(open), place);
  if (target.load_width() == 0 || (!is_memory && target.load_bank()))
    fail(entry, in_quotes(entry.key) + " is no place: write byte[...] or word[...], or on a Z80 port[...]");
  if (!is_memory && cpu != Cpu::z80n && (cpu != Cpu::z80 || word != "port"))
    fail(entry, fmt::format("the {} has no {}[...]", name_of(cpu), word));
  if (!is_memory && !reading.descriptor.hardware.is_given())
    fail(entry, in_quotes(entry.key) + " switches nothing without a 'machine' at the top");
  using Target = Assignment::Target;
  return {.target = is_memory        ? Target::memory
                    : word == "port" ? Target::port
                                     : Target::nextreg,
          .bytes = static_cast<std::uint8_t>(target.load_width()),
          .address = target.load_address(),
          .bank = target.load_bank()};
}

void read_bank(const DescriptorReading& reading, const Table& table, const Place& place, Routine& step) {
  const Hardware& hardware = reading.descriptor.hardware;
  const TomlEntry& call = *table.find("call");
  const TomlEntry* given = table.find("bank");
  std::optional<BankInWindow> label;
  reading.names.compile(call, call.text, place, &label);
  if (given != nullptr && !hardware.is_given()) fail(*given, "a call's 'bank' needs a 'machine' at the top");
  if (given != nullptr) {
    step.bank = reading.names.formula(*given, place).value;
  } else if (label && label->window.has(step.address().value_or(label->window.first))) {
    step.bank = Expression(Leaf::constant(label->bank));
  }
  const std::optional<Location> entry = reading.descriptor.entry_of(step);
  const std::optional<Number> bank = step.bank ? step.bank->constant() : std::nullopt;
  if (!entry || !bank) return;
  const TomlEntry& blamed = given != nullptr ? *given : call;
  fail_on_fault(blamed, hardware.space.fault_in_bank(entry->address(), *bank));
  Mapper mapper(hardware);
  if (mapper.reads().at(entry->address()) != *entry) mapper.select(entry->address(), *bank);
  if (mapper.reads().at(entry->address()) != *entry)
    fail(blamed,
         fmt::format("the machine's 'select' cannot map bank {} in at ${:04X}", *bank, entry->address()));
}

void read_set(const DescriptorReading& reading, const TomlEntry* table, const Place& place,
              std::vector<Assignment>& assignments) {
  FixedSlots given{};
  for (const Assignment& argument : assignments) {
    if (argument.target == Assignment::Target::reg) given[argument.reg.slot] |= argument.reg.bits();
  }
  for (const TomlEntry& entry : members_of(table)) {
    Assignment assignment;
    if (entry.key.find('[') != std::string::npos) {
      assignment = read_place(reading, entry, place);
    } else {
      const Register reg = assignment.reg = read_register(reading, entry, entry.key);
      if (reg.slot == slot::kSp) fail(entry, "'set' cannot move the stack pointer; [memory] stack places it");
      if ((given[reg.slot] & reg.bits()) != 0) {
        fail(entry,
             in_quotes(entry.key) + " is given a value twice, here and by another register or an argument");
      }
      given[reg.slot] |= reg.bits();
      if (reg.is_flag()) assignment.target = Assignment::Target::flag;
    }
    assignment.value = reading.names.formula(entry, place).value;
    assignments.push_back(std::move(assignment));
  }
}

// A step without a call.
Routine read_stores(const DescriptorReading& reading, const Table& table, const Place& place, Routine step) {
  table.forbid({"bank", "until", "abi", "args", "returns"}, "needs a 'call'");
  for (const TomlEntry& entry : members_of(table.find("set"))) {
    if (entry.key.find('[') == std::string::npos)
      fail(entry, in_quotes(entry.key) + " needs a 'call': a step without one only writes memory");
  }
  read_set(reading, table.find("set"), place, step.inputs);
  if (const TomlEntry* failed = table.find("failed"))
    step.failed = reading.names.formula(*failed, place).value;
  return step;
}

Stub read_stub(const DescriptorReading& reading, const TomlEntry& entry) {
  const Table table(&entry, kStubKeys);
  // A key is a label first, however oddly it is spelled.
  const std::string target = reading.names.find(entry.key) ? "`" + entry.key + "`" : entry.key;
  Stub stub{.place = reading.names.banked_address(entry, target)};
  const std::optional<Abi> abi = abi_of(reading, table.find("abi"), entry.key);
  const CType result = read_result(table.find("returns"));
  read_set(reading, table.find("set"), {.registers = true}, stub.outputs);
  if (const TomlEntry* pops = table.find("pops")) {
    table.forbid({"args"}, "and 'pops' say the same thing: give one");
    stub.stacked = {.bytes = static_cast<std::uint16_t>(reading.names.number_in(*pops, 0, kMostPops)),
                    .on_c_stack = abi && is_of_cc65(*abi)};
    check_c_stack(reading, *pops, stub.stacked);
  } else if (const TomlEntry* args = table.find("args")) {
    std::vector<Assignment> unused;
    stub.stacked =
        convention(reading, abi, *args).pass(read_arguments(reading, abi, *args, nullptr), result, unused);
    check_c_stack(reading, *args, stub.stacked);
  }
  return stub;
}

}  // namespace

Abi read_abi(const TomlEntry& entry, Cpu cpu) {
  const auto abi = static_cast<Abi>(choice_of(entry, kAbiNames));
  if (is_for(cpu, abi)) return abi;
  std::vector<std::string> names;
  for (std::size_t each = 0; each < kAbiNames.size(); ++each) {
    if (is_for(cpu, static_cast<Abi>(each))) names.emplace_back(kAbiNames[each]);
  }
  fail(entry,
       fmt::format("the abi {} is not for the {}, which takes {}; 'set' can pass arguments in any other way",
                   in_quotes(entry.text), name_of(cpu), join(names, ", ")));
}

Register read_register(const DescriptorReading& reading, const TomlEntry& entry, std::string_view word) {
  const Cpu cpu = reading.descriptor.cpu;
  const std::string_view name = trim(word).substr(trim(word).starts_with('@') ? 1 : 0);
  if (const auto found = find_register(cpu, name)) return *found;
  fail_on_fault(entry, mistaken_register(cpu, name));
  std::vector<std::string> known;
  for (const Register& each : registers_of(cpu)) known.emplace_back(each.name);
  const std::string advice = reading.names.find(std::string(name))
                                 ? "; a place in memory is written \"byte[" + printable(name) + "]\""
                                 : did_you_mean(name, known);
  fail(entry, fmt::format("{} is no register of the {}, which has {}{}", in_quotes(name), name_of(cpu),
                          main_registers(cpu), advice));
}

Routine read_step(const DescriptorReading& reading, const Table& table, Place place, const Table& shared,
                  bool is_last) {
  Routine step;
  if (const TomlEntry* each = table.find("each")) {
    step.each = choose<Each>(*each, {"list", "node"}, 1);
    place.variables.add(step.each == Each::list ? slot::kList : slot::kNode);
    place.yielding.add(slot::kIndex);
    if (step.each == Each::list) {
      place.variables = place.variables - SlotSet{slot::kLength};
      place.yielding = place.yielding - SlotSet{slot::kLength};
    }
  }
  if (table.find("call") == nullptr && table.find("set") != nullptr)
    return read_stores(reading, table, place, step);
  // A routine may be called `free` or `a`, so no built-in clashes here.
  const Place where{.yielding = place.variables | place.yielding, .own = place.own};
  step.call = reading.names.formula(table.require("call", "the routine's label or address"), where);
  read_bank(reading, table, where, step);
  if (const TomlEntry* until = table.find("until")) {
    step.until = reading.names.banked_address(*until, scalar_of(*until));
    if (const auto entry = reading.descriptor.entry_of(step); entry && step.until->is_at(*entry))
      fail(*until,
           "'until' is where the call begins, so nothing would run; give the jump that leads back there");
  }

  const TomlEntry* own_returns = table.find("returns");
  const TomlEntry* returns = own_returns != nullptr ? own_returns : shared.find("returns");
  const std::optional<Abi> abi =
      abi_of(reading, (table.find("abi") != nullptr ? table : shared).find("abi"), trim(step.call->text));
  const CType result = read_result(returns);
  if (result.bytes != 0) step.returned = convention(reading, abi, *returns, result.bytes).returned(result);
  if (const TomlEntry* args = table.find("args")) {
    const std::vector<Argument> arguments = read_arguments(reading, abi, *args, &place);
    step.stacked = convention(reading, abi, *args,
                              arguments.empty() || abi != Abi::cc65 ? 0 : arguments.back().type.bytes)
                       .pass(arguments, own_returns != nullptr || is_last ? result : CType{}, step.inputs);
    check_c_stack(reading, *args, step.stacked);
  }
  read_set(reading, table.find("set"), place, step.inputs);

  place.variables.add_if(step.returned.has_value(), slot::kReturned);
  if (const TomlEntry* failed = table.find("failed"))
    step.failed = reading.names.formula(*failed, place).value;
  return step;
}

void read_stubs(DescriptorReading& reading) {
  Descriptor& descriptor = reading.descriptor;
  std::multimap<std::uint16_t, std::optional<Physical>> stubbed;
  for (const TomlEntry& entry : members_of(reading.top.find("stubs"))) {
    const BankedAddress place = descriptor.stubs.emplace_back(read_stub(reading, entry)).place;
    const auto [first, end] = stubbed.equal_range(place.address);
    if (std::any_of(first, end, [&](const auto& other) {
          return !place.cell || !other.second || other.second == place.cell;
        }))
      fail(entry, fmt::format("${:04X} already has a stub", place.address));
    stubbed.emplace(place.address, place.cell);
    descriptor.spec.assumptions.push_back(
        fmt::format("{} is a stub, and returns at once", printable(entry.key)));
  }
}

}  // namespace listcheck::detail
