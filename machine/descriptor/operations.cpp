#include <fmt/core.h>

#include <algorithm>

#include <listcheck/detail/actions.hpp>
#include "machine/descriptor/reading.hpp"
#include "support/nearest.hpp"
#include "support/text.hpp"

namespace listcheck::detail {
namespace {

constexpr std::size_t kMostSteps = 256;
constexpr std::size_t kMostArguments = 16;
constexpr std::size_t kLongestOperationName = 64;
constexpr Number kMostPops = 255;

class OperationReader {
 public:
  explicit OperationReader(DescriptorReading& reading)
      : reading_(reading),
        names_(reading.names),
        descriptor_(reading.descriptor),
        description_(descriptor_.description) {}

  void read_operation(const TomlEntry& entry) {
    const Table table(&entry, kOperationKeys);
    const TomlEntry* does = table.find("does");
    const std::string kind = lower_case(does != nullptr ? trim(text_of(*does)) : entry.key);
    if (kind == "init") return read_init(entry, table);

    const Action action = read_action(does != nullptr ? *does : entry, kind, does != nullptr);
    Operation operation{.name = does != nullptr ? entry.key : kind, .action = action};
    check_name(entry, operation.name);
    Procedure procedure = read_procedure(table, action);
    operation.has_result = procedure.result.has_value();
    operation.has_failed =
        procedure.failed || std::any_of(procedure.steps.begin(), procedure.steps.end(),
                                        [](const Routine& step) { return step.failed.has_value(); });
    operation.has_requires = !procedure.preconditions.empty();
    for (const TomlEntry& item : items_of(table.find("tolerates"))) {
      operation.tolerates = operation.tolerates | read_misuse(item, action);
    }
    for (const Formula& condition : procedure.preconditions) {
      description_.assumptions.push_back(
          fmt::format("{} is only run when {}", operation.name, one_line(condition.text)));
    }
    description_.operations.push_back(std::move(operation));
    descriptor_.procedures.push_back(std::move(procedure));
  }

  void read_stub(const TomlEntry& entry) {
    const Table table(&entry, kStubKeys);
    // A key is a label first, however oddly it is spelled.
    const std::string target = names_.find(entry.key) ? "`" + entry.key + "`" : entry.key;
    Stub stub{.address = names_.address(entry, target)};
    if (stubbed_[stub.address]) fail(entry, fmt::format("${:04X} already has a stub", stub.address));
    stubbed_[stub.address] = true;
    read_set(table.find("set"), {.registers = true}, stub.outputs);
    if (const TomlEntry* pops = table.find("pops")) {
      table.forbid({"args"}, "and 'pops' say the same thing: give one");
      stub.stacked = {.bytes = static_cast<std::uint16_t>(names_.number_in(*pops, 0, kMostPops)),
                      .on_c_stack = reading_.convention && reading_.convention->abi == Abi::cc65};
      check_c_stack(*pops, stub.stacked);
    } else if (const TomlEntry* args = table.find("args")) {
      std::vector<Assignment> unused;
      stub.stacked = convention(*args).pass(read_arguments(*args, nullptr), {}, unused);
      check_c_stack(*args, stub.stacked);
    }
    description_.assumptions.push_back(
        fmt::format("{} is a stub, and returns at once", printable(entry.key)));
    descriptor_.stubs.push_back(std::move(stub));
  }

 private:
  Action read_action(const TomlEntry& entry, const std::string& word, bool is_does) const {
    const auto action = find_action(description_.model, word);
    if (action == Action::map_destroy || action == Action::map_iterate) {
      fail(entry, "only native subjects have the operation " + in_quotes(word));
    }
    if (action) return *action;
    std::vector<std::string> known{"init"};
    for (std::size_t i = 0; i < static_cast<std::size_t>(Action::map_destroy); ++i) {
      if (kActions[i].model == description_.model) known.emplace_back(kActions[i].name);
    }
    fail(entry, fmt::format("the model '{}' has no operation {} (it has {}){}{}",
                            kModelNames[static_cast<std::size_t>(description_.model)], in_quotes(word),
                            join(known, ", "), is_does ? "" : "; a name of your own needs 'does'",
                            did_you_mean(word, known)));
  }

  void check_name(const TomlEntry& entry, const std::string& name) const {
    if (name.empty() || name.size() > kLongestOperationName || printable(name) != name ||
        name.find_first_of(" #=") != std::string::npos || name.find("\xC2\xA0") != std::string::npos) {
      fail(
          entry,
          fmt::format(
              "a trace cannot spell {}: an operation's name has 1 to {} characters, and no space, '#' or '='",
              in_quotes(name), kLongestOperationName));
    }
    if (same_ignoring_case(name, "repeat")) fail(entry, "'repeat' is a word of traces; choose another name");
    for (const Operation& other : description_.operations) {
      if (other.name == name) fail(entry, "the operation " + in_quotes(name) + " is described twice");
    }
    if (description_.operations.size() == kMostOperationNames) {
      fail(entry, fmt::format("more operations than the limit of {}", kMostOperationNames));
    }
  }

  static Misuse read_misuse(const TomlEntry& entry, Action action) {
    const auto misuse =
        static_cast<Misuse>(1U << choose<unsigned>(entry, {"free-node", "null", "wrong-list"}));
    if (!names_node(action) || (misuse == Misuse::wrong_list && !takes(action, Variable::list))) {
      fail(entry, fmt::format("{} is given no {}, so it cannot tolerate {}", facts(action).name,
                              names_node(action) ? "list" : "node", in_quotes(entry.text)));
    }
    return misuse;
  }

  void read_init(const TomlEntry& entry, const Table& table) {
    if (!descriptor_.init.steps.empty())
      fail(entry, "'init' is described twice; 'steps' can make several calls");
    table.forbid({"result", "failed", "requires", "ensures_failed", "tolerates"}, "means nothing for init");
    descriptor_.init = read_procedure(table, std::nullopt);
  }

  // The built-ins before the call. `action` is empty for init.
  Place place_of(std::optional<Action> action) const {
    Place place{.variables = {slot::kLive}};
    if (!action) return {.yielding = {slot::kLive}};
    for (const Variable variable : facts(*action).variables)
      place.variables.add(static_cast<std::uint32_t>(variable));
    place.variables.add_if(allocates(*action) && description_.free == FreeKind::caller, slot::kNode);
    place.variables.add_if(takes(*action, Variable::list), slot::kLength);
    // The key's bucket, or a pool's one list.
    place.yielding.add_if(takes(*action, Variable::key), slot::kList);
    place.yielding.add_if(takes(*action, Variable::key) || description_.model == ModelKind::pool,
                          slot::kLength);
    return place;
  }

  Procedure read_procedure(const Table& table, std::optional<Action> action) {
    Procedure procedure;
    Place place = place_of(action);
    read_conditions(table.find("requires"), place, procedure.preconditions);
    place.registers = true;
    read_steps(table, action, place, procedure.steps);
    place.variables.add_if(procedure.steps.back().returned.has_value(), slot::kReturned);

    if (const TomlEntry* failed = table.find("steps") != nullptr ? table.find("failed") : nullptr) {
      procedure.failed = names_.formula(*failed, place).value;
    }
    if (const TomlEntry* result = table.find("result")) {
      if (!facts(*action).gives_node) {
        fail(*result,
             fmt::format("'result' is the node allocated, popped or found, and {} gives none; 'ensures' can "
                         "check what it returns",
                         facts(*action).name));
      }
      procedure.result = names_.formula(*result, place).value;
    }
    for (const TomlEntry& item : items_of(table.find("keeps"))) {
      const Register kept = read_register(item, text_of(item));
      // The stack pointer has a property of its own.
      if (kept.slot != slot::kSp) procedure.keeps.push_back(kept);
    }
    if (const TomlEntry* limit = table.find("max_cycles")) {
      procedure.max_cycles = names_.formula(*limit, place_of(action)).value;
      if (procedure.max_cycles->constant().value_or(1) < 1) fail(*limit, "'max_cycles' must be at least 1");
    }

    place.olds = &procedure.olds;
    place.unknown_before.add(slot::kReturned);
    read_conditions(table.find("ensures_failed"), place, procedure.ensures_failed);
    if (action && facts(*action).gives_node && !place.variables.has(slot::kNode)) {
      place.yielding.add(slot::kNode);
      place.unknown_before.add(slot::kNode);
    }
    read_conditions(table.find("ensures"), place, procedure.ensures);
    return procedure;
  }

  void read_conditions(const TomlEntry* entry, const Place& place, std::vector<Formula>& conditions) {
    for (const TomlEntry& item : items_of(entry)) conditions.push_back(names_.formula(item, place));
  }

  void read_steps(const Table& table, std::optional<Action> action, Place place,
                  std::vector<Routine>& steps) {
    const TomlEntry* list = table.find("steps");
    if (list == nullptr) return steps.push_back(read_step(table, place, nullptr, true));

    table.forbid({"call", "set", "args", "each"}, "cannot stand beside 'steps': put it in a step");
    const std::span<const TomlEntry> items = items_of(list);
    if (items.empty()) fail(*list, "'steps' is empty");
    if (items.size() > kMostSteps) fail(*list, fmt::format("more steps than the limit of {}", kMostSteps));
    for (const TomlEntry& item : items) {
      const Table step(&item, kStepKeys);
      if (!action) step.forbid({"failed"}, "means nothing for init");
      steps.push_back(read_step(step, place, table.find("returns"), &item == &items.back()));
      place.variables.add_if(steps.back().returned.has_value(), slot::kReturned);
    }
  }

  Routine read_step(const Table& table, Place place, const TomlEntry* shared_returns, bool is_last) {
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
    // A routine may be called `free` or `a`, so no built-in clashes here.
    const Place where{.yielding = place.variables | place.yielding};
    step.call = names_.formula(table.require("call", "the routine's label or address"), where);

    const TomlEntry* own_returns = table.find("returns");
    const TomlEntry* returns = own_returns != nullptr ? own_returns : shared_returns;
    const CType result = returns != nullptr ? read_type(*returns, trim(text_of(*returns))) : CType{};
    if (result.bytes != 0) step.returned = convention(*returns, result.bytes).returned(result);
    if (const TomlEntry* args = table.find("args")) {
      const std::vector<Argument> arguments = read_arguments(*args, &place);
      step.stacked = convention(*args, arguments.empty() ? 0 : arguments.back().type.bytes)
                         .pass(arguments, own_returns != nullptr || is_last ? result : CType{}, step.inputs);
      check_c_stack(*args, step.stacked);
    }
    read_set(table.find("set"), place, step.inputs);

    place.variables.add_if(step.returned.has_value(), slot::kReturned);
    if (const TomlEntry* failed = table.find("failed")) step.failed = names_.formula(*failed, place).value;
    return step;
  }

  // `bytes` are those of the value that travels in registers.
  Convention convention(const TomlEntry& user, unsigned bytes = 0) const {
    if (!reading_.convention) {
      fail(user,
           fmt::format("{} needs an 'abi' at the top: cc65, sdcccall0 or sdcccall1; assembly takes 'set'",
                       in_quotes(user.key)));
    }
    Convention found = *reading_.convention;
    if (found.abi != Abi::cc65 || bytes != 4) return found;
    if (!names_.find("sreg"))
      fail(user, "32 bits need cc65's label 'sreg'; give it in [constants] if the symbols lack it");
    found.sreg = names_.address(user, "sreg");
    return found;
  }

  void check_c_stack(const TomlEntry& user, const Stacked& stacked) const {
    if (stacked.bytes == 0 || !stacked.on_c_stack || descriptor_.memory.c_stack_pointer) return;
    fail(user,
         "stacked arguments need cc65's zero-page label 'sp' or 'c_sp'; give it in [constants] if the "
         "symbols lack it");
  }

  static CType read_type(const TomlEntry& entry, std::string_view word) {
    if (const auto type = find_c_type(word)) return *type;
    fail(entry, fmt::format("in {}: {} is no type; the types are {}", in_quotes(entry.key), in_quotes(word),
                            kCTypeNames));
  }

  // A stub has no `place`: only its types matter.
  std::vector<Argument> read_arguments(const TomlEntry& entry, const Place* place) {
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
      if (place != nullptr) argument.value = names_.compile(item, text.substr(gap), *place);
      arguments.push_back(std::move(argument));
    }
    return arguments;
  }

  Register read_register(const TomlEntry& entry, std::string_view word) const {
    const Cpu cpu = descriptor_.cpu;
    const std::string_view name = trim(word).substr(trim(word).starts_with('@') ? 1 : 0);
    if (const auto found = find_register(cpu, name)) return *found;
    if (const std::string foreign = foreign_register(cpu, name); !foreign.empty()) fail(entry, foreign);
    std::vector<std::string> known;
    for (const Register& each : registers_of(cpu)) known.emplace_back(each.name);
    const std::string advice = names_.find(std::string(name))
                                   ? "; a place in memory is written \"byte[" + printable(name) + "]\""
                                   : did_you_mean(name, known);
    fail(entry, fmt::format("{} is no register of the {}, which has {}{}", in_quotes(name), name_of(cpu),
                            main_registers(cpu), advice));
  }

  void read_set(const TomlEntry* table, const Place& place, std::vector<Assignment>& assignments) {
    FixedSlots given{};
    for (const Assignment& argument : assignments) {
      if (argument.target == Assignment::Target::reg) given[argument.reg.slot] |= argument.reg.bits();
    }
    for (const TomlEntry& entry : members_of(table)) {
      Assignment assignment;
      if (entry.key.find('[') != std::string::npos) {
        const Expression target = names_.compile(entry, entry.key, place);
        if (target.load_width() == 0)
          fail(entry, in_quotes(entry.key) + " is no place: write byte[...] or word[...]");
        assignment.target = Assignment::Target::memory;
        assignment.bytes = static_cast<std::uint8_t>(target.load_width());
        assignment.address = target.load_address();
      } else {
        const Register reg = assignment.reg = read_register(entry, entry.key);
        if (reg.slot == slot::kSp)
          fail(entry, "'set' cannot move the stack pointer; [memory] stack places it");
        if ((given[reg.slot] & reg.bits()) != 0) {
          fail(entry,
               in_quotes(entry.key) + " is given a value twice, here and by another register or an argument");
        }
        given[reg.slot] |= reg.bits();
        if (reg.is_flag()) assignment.target = Assignment::Target::flag;
      }
      assignment.value = names_.formula(entry, place).value;
      assignments.push_back(std::move(assignment));
    }
  }

  DescriptorReading& reading_;
  Names& names_;
  Descriptor& descriptor_;
  Description& description_;
  std::vector<bool> stubbed_ = std::vector<bool>(kAddresses);
};

}  // namespace

void read_operations(DescriptorReading& reading) {
  OperationReader reader(reading);
  const TomlEntry* operations = reading.top.find("ops");
  for (const TomlEntry& entry : members_of(operations)) reader.read_operation(entry);
  for (const TomlEntry& entry : members_of(reading.top.find("stubs"))) reader.read_stub(entry);
  if (reading.descriptor.procedures.empty()) {
    throw Mistake{
        operations != nullptr ? operations->line : 1,
        "no operation is described besides init, so nothing could be checked; add one as [ops.NAME]"};
  }
}

}  // namespace listcheck::detail
