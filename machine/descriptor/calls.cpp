// What goes into a call and comes out of it: `set`, `args` and `returns`, in a step or in a stub.
#include <fmt/core.h>

#include <algorithm>

#include "machine/descriptor/reading.hpp"
#include "support/nearest.hpp"
#include "support/text.hpp"

namespace listcheck::detail {
namespace {

constexpr std::size_t kMostArguments = 16;
constexpr Number kMostPops = 255;

// `bytes` are those of the value that travels in registers.
Convention convention(const DescriptorReading& reading, const TomlEntry& user, unsigned bytes = 0) {
  if (!reading.convention) {
    fail(user, fmt::format("{} needs an 'abi' at the top: cc65, sdcccall0 or sdcccall1; assembly takes 'set'",
                           in_quotes(user.key)));
  }
  Convention found = *reading.convention;
  if (found.abi != Abi::cc65 || bytes != 4) return found;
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
  fail(entry, fmt::format("in {}: {} is no type; the types are {}", in_quotes(entry.key), in_quotes(word),
                          kCTypeNames));
}

// A stub has no `place`: only its types matter.
std::vector<Argument> read_arguments(const DescriptorReading& reading, const TomlEntry& entry,
                                     const Place* place) {
  if (items_of(&entry).size() > kMostArguments) {
    fail(entry, fmt::format("more arguments than the limit of {}", kMostArguments));
  }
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

void read_set(const DescriptorReading& reading, const TomlEntry* table, const Place& place,
              std::vector<Assignment>& assignments) {
  FixedSlots given{};
  for (const Assignment& argument : assignments) {
    if (argument.target == Assignment::Target::reg) given[argument.reg.slot] |= argument.reg.bits();
  }
  for (const TomlEntry& entry : members_of(table)) {
    Assignment assignment;
    if (entry.key.find('[') != std::string::npos) {
      const Expression target = reading.names.compile(entry, entry.key, place);
      if (target.load_width() == 0)
        fail(entry, in_quotes(entry.key) + " is no place: write byte[...] or word[...]");
      assignment.target = Assignment::Target::memory;
      assignment.bytes = static_cast<std::uint8_t>(target.load_width());
      assignment.address = target.load_address();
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
  table.forbid({"until", "args", "returns"}, "needs a 'call'");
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
  Stub stub{.address = reading.names.address(entry, target)};
  read_set(reading, table.find("set"), {.registers = true}, stub.outputs);
  if (const TomlEntry* pops = table.find("pops")) {
    table.forbid({"args"}, "and 'pops' say the same thing: give one");
    stub.stacked = {.bytes = static_cast<std::uint16_t>(reading.names.number_in(*pops, 0, kMostPops)),
                    .on_c_stack = reading.convention && reading.convention->abi == Abi::cc65};
    check_c_stack(reading, *pops, stub.stacked);
  } else if (const TomlEntry* args = table.find("args")) {
    std::vector<Assignment> unused;
    stub.stacked = convention(reading, *args).pass(read_arguments(reading, *args, nullptr), {}, unused);
    check_c_stack(reading, *args, stub.stacked);
  }
  return stub;
}

}  // namespace

Register read_register(const DescriptorReading& reading, const TomlEntry& entry, std::string_view word) {
  const Cpu cpu = reading.descriptor.cpu;
  const std::string_view name = trim(word).substr(trim(word).starts_with('@') ? 1 : 0);
  if (const auto found = find_register(cpu, name)) return *found;
  if (const std::string foreign = mistaken_register(cpu, name); !foreign.empty()) fail(entry, foreign);
  std::vector<std::string> known;
  for (const Register& each : registers_of(cpu)) known.emplace_back(each.name);
  const std::string advice = reading.names.find(std::string(name))
                                 ? "; a place in memory is written \"byte[" + printable(name) + "]\""
                                 : did_you_mean(name, known);
  fail(entry, fmt::format("{} is no register of the {}, which has {}{}", in_quotes(name), name_of(cpu),
                          main_registers(cpu), advice));
}

Routine read_step(const DescriptorReading& reading, const Table& table, Place place,
                  const TomlEntry* shared_returns, bool is_last) {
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
  if (const TomlEntry* until = table.find("until")) {
    step.until = reading.names.address(*until, scalar_of(*until));
    if (step.call->value.constant() == *step.until)
      fail(*until,
           "'until' is where the call begins, so nothing would run; give the jump that leads back there");
  }

  const TomlEntry* own_returns = table.find("returns");
  const TomlEntry* returns = own_returns != nullptr ? own_returns : shared_returns;
  const CType result = returns != nullptr ? read_type(*returns, trim(text_of(*returns))) : CType{};
  if (result.bytes != 0) step.returned = convention(reading, *returns, result.bytes).returned(result);
  if (const TomlEntry* args = table.find("args")) {
    const std::vector<Argument> arguments = read_arguments(reading, *args, &place);
    step.stacked = convention(reading, *args, arguments.empty() ? 0 : arguments.back().type.bytes)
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
  std::vector<bool> is_stubbed(kAddresses);
  for (const TomlEntry& entry : members_of(reading.top.find("stubs"))) {
    const std::uint16_t address = descriptor.stubs.emplace_back(read_stub(reading, entry)).address;
    if (is_stubbed[address]) fail(entry, fmt::format("${:04X} already has a stub", address));
    is_stubbed[address] = true;
    descriptor.spec.assumptions.push_back(
        fmt::format("{} is a stub, and returns at once", printable(entry.key)));
  }
}

}  // namespace listcheck::detail
