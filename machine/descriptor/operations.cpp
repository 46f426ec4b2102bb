#include <fmt/core.h>

#include <algorithm>

#include "machine/descriptor/reading.hpp"
#include "models/operations.hpp"
#include "support/nearest.hpp"
#include "support/text.hpp"

namespace listcheck::detail {
namespace {

constexpr std::size_t kMostSteps = 256;

class OperationReader {
 public:
  explicit OperationReader(DescriptorReading& reading)
      : reading_(reading), names_(reading.names), descriptor_(reading.descriptor), spec_(descriptor_.spec) {}

  void read_operation(const TomlEntry& entry) {
    const Table table(&entry, kOperationKeys);
    const TomlEntry* does = table.find("does");
    const std::string kind = lower_case(does != nullptr ? trim(text_of(*does)) : entry.key);
    if (kind == "init") return read_init(entry, table);

    const std::uint32_t row = read_meaning(does != nullptr ? *does : entry, kind, does != nullptr);
    Operation operation = built_in_operation(does != nullptr ? entry.key : kind, row, spec_);
    check_name(entry, operation.name);
    const bool does_nothing = kind == "nothing";
    const std::vector<std::string> own = read_variables(reading_, table.find("vars"), operation);
    Procedure procedure = read_procedure(table, &operation, own, does_nothing);
    if (does_nothing) take_what_is_used(operation, procedure, spec_);
    operation.has_result = procedure.result.has_value();
    operation.has_failed =
        procedure.failed || std::any_of(procedure.steps.begin(), procedure.steps.end(),
                                        [](const Routine& step) { return step.failed.has_value(); });
    operation.has_requires = !procedure.preconditions.empty();
    for (const TomlEntry& item : items_of(table.find("tolerates"))) {
      operation.tolerates = operation.tolerates | read_misuse(item, operation);
    }
    for (const Formula& condition : procedure.preconditions) {
      spec_.assumptions.push_back(
          fmt::format("{} is only run when {}", operation.name, one_line(condition.text)));
    }
    spec_.operations.push_back(std::move(operation));
    descriptor_.procedures.push_back(std::move(procedure));
  }

 private:
  // Nothing in a descriptor could show what these give.
  static bool is_native_only(const BuiltIn& built_in) {
    return built_in.gives == Gives::nodes || built_in.name == "destroy";
  }

  std::uint32_t read_meaning(const TomlEntry& entry, const std::string& word, bool is_does) const {
    const std::uint32_t row = row_of(spec_.model, word);
    if (row != kOwnRow && is_native_only(kBuiltIns[row]))
      fail(entry, "only native subjects have the operation " + in_quotes(word));
    if (row != kOwnRow) return row;
    std::vector<std::string> known{"init"};
    for (const BuiltIn& each : kBuiltIns) {
      if (each.model == spec_.model && !is_native_only(each)) known.emplace_back(each.name);
    }
    fail(entry,
         fmt::format("the model '{}' has no operation {} (it has {}){}{}",
                     kModelNames[static_cast<std::size_t>(spec_.model)], in_quotes(word), join(known, ", "),
                     is_does ? "" : "; a name of your own needs 'does'", did_you_mean(word, known)));
  }

  void check_name(const TomlEntry& entry, const std::string& name) const {
    fail_on_fault(entry, fault_in_name(name));
    if (same_ignoring_case(name, "repeat")) fail(entry, "'repeat' is a word of traces; choose another name");
    for (const Operation& other : spec_.operations) {
      if (other.name == name) fail(entry, "the operation " + in_quotes(name) + " is described twice");
    }
    if (spec_.operations.size() == kMostOperationNames)
      fail_past_limit(entry, "operations", kMostOperationNames);
  }

  static Misuse read_misuse(const TomlEntry& entry, const Operation& operation) {
    const auto misuse =
        static_cast<Misuse>(1U << choose<unsigned>(entry, {"free-node", "null", "wrong-list", "live-node"}));
    if (const std::string fault = fault_in_tolerating(operation, misuse); !fault.empty())
      fail(entry, fmt::format("{} {}, so it cannot tolerate {}", kBuiltIns[operation.row].name, fault,
                              in_quotes(entry.text)));
    return misuse;
  }

  void read_init(const TomlEntry& entry, const Table& table) {
    if (!descriptor_.init.steps.empty())
      fail(entry, "'init' is described twice; 'steps' can make several calls");
    table.forbid({"result", "failed", "requires", "ensures_failed", "tolerates", "vars"},
                 "means nothing for init");
    descriptor_.init = read_procedure(table, nullptr, {}, false);
  }

  // The built-ins before the call. `operation` is null for init.
  Place place_of(const Operation* operation, std::span<const std::string> own, bool takes_any) const {
    Place place{.variables = {slot::kLive}, .own = own};
    if (operation == nullptr) return {.yielding = {slot::kLive}};
    for (const Variable variable : operation->variables)
      place.variables.add_if(variable < Variable::own, static_cast<std::uint32_t>(variable));
    if (!spec_.has_nodes()) return without_nodes(place, *operation, takes_any);
    if (takes_any) {
      place.variables |= {slot::kNode, slot::kValue};
      place.variables.add_if(spec_.model == ModelKind::map, slot::kKey);
      if (spec_.model != ModelKind::pool) place.variables |= {slot::kList, slot::kLength};
    }
    place.variables.add_if(operation->takes(Variable::list), slot::kLength);
    // The key's bucket, or a pool's one list.
    place.yielding.add_if(operation->takes(Variable::key), slot::kList);
    place.yielding.add_if(operation->takes(Variable::key) || spec_.model == ModelKind::pool, slot::kLength);
    return place;
  }

  Place without_nodes(Place place, const Operation& operation, bool takes_any) const {
    place.model = spec_.model;
    place.yielding.add(slot::kLength);
    if (takes_any) place.variables.add(slot::kValue);
    place.variables.add_if(takes_any && spec_.model == ModelKind::sequence, slot::kAt);
    place.variables.add_if(takes_any && spec_.model == ModelKind::table, slot::kKey);
    if (spec_.model == ModelKind::allocator && (takes_any || operation.names_node()))
      place.variables |= {slot::kNode, slot::kValue, slot::kKey};
    return place;
  }

  Procedure read_procedure(const Table& table, const Operation* operation,
                           const std::vector<std::string>& own, bool takes_any) {
    Procedure procedure{.variables = own};
    const Place before = place_of(operation, own, takes_any);
    Place place = before;
    read_conditions(table.find("requires"), place, procedure.preconditions);
    place.registers = true;
    read_steps(table, operation, place, procedure.steps);
    const auto last_call = std::find_if(procedure.steps.rbegin(), procedure.steps.rend(),
                                        [](const Routine& step) { return step.call.has_value(); });
    place.variables.add_if(last_call != procedure.steps.rend() && last_call->returned, slot::kReturned);

    if (const TomlEntry* failed = table.find("steps") != nullptr ? table.find("failed") : nullptr) {
      procedure.failed = names_.formula(*failed, place).value;
    }
    if (const TomlEntry* result = table.find("result"))
      procedure.result = read_result(*result, *operation, place);
    read_keeps(table.find("keeps"), procedure);
    if (const TomlEntry* limit = table.find("max_cycles")) {
      procedure.max_cycles = names_.formula(*limit, before).value;
      if (procedure.max_cycles->constant().value_or(1) < 1) fail(*limit, "'max_cycles' must be at least 1");
    }

    place.olds = &procedure.olds;
    place.unknown_before.add(slot::kReturned);
    read_conditions(table.find("ensures_failed"), place, procedure.ensures_failed);
    if (operation != nullptr && operation->gives == Gives::node && !place.variables.has(slot::kNode)) {
      place.yielding.add(slot::kNode);
      place.unknown_before.add(slot::kNode);
    }
    read_conditions(table.find("ensures"), place, procedure.ensures);
    return procedure;
  }

  Expression read_result(const TomlEntry& entry, const Operation& operation, const Place& place) {
    if (operation.gives != Gives::nothing) return names_.formula(entry, place).value;
    fail(entry, fmt::format("'result' is {}, and {} gives none; 'ensures' can check what it returns",
                            spec_.has_nodes()                     ? "the node allocated, popped or found"
                            : spec_.model == ModelKind::allocator ? "a block's address"
                                                                  : "a value or a position",
                            kBuiltIns[operation.row].name));
  }

  void read_keeps(const TomlEntry* entry, Procedure& procedure) {
    for (const TomlEntry& item : items_of(entry)) {
      if (names_.means_banks(item)) {
        procedure.keeps_banks = true;
        continue;
      }
      const Register kept = read_register(reading_, item, text_of(item));
      // The stack pointer has a property of its own.
      if (kept.slot != slot::kSp) procedure.keeps.push_back(kept);
    }
  }

  void read_conditions(const TomlEntry* entry, const Place& place, std::vector<Formula>& conditions) {
    for (const TomlEntry& item : items_of(entry)) conditions.push_back(names_.formula(item, place));
  }

  void read_steps(const Table& table, const Operation* operation, Place place, std::vector<Routine>& steps) {
    const TomlEntry* list = table.find("steps");
    if (list == nullptr) return steps.push_back(read_step(reading_, table, place, table, true));

    table.forbid({"call", "bank", "until", "set", "args", "each"},
                 "cannot stand beside 'steps': put it in a step");
    const std::span<const TomlEntry> items = items_of(list);
    if (items.empty()) fail(*list, "'steps' is empty");
    if (items.size() > kMostSteps) fail_past_limit(*list, "steps", kMostSteps);
    const auto is_call = [](const TomlEntry& item) {
      return Table(&item, kStepKeys).find("call") != nullptr;
    };
    const auto last_call = std::find_if(items.rbegin(), items.rend(), is_call);
    for (const TomlEntry& item : items) {
      const Table step(&item, kStepKeys);
      if (operation == nullptr) step.forbid({"failed"}, "means nothing for init");
      steps.push_back(
          read_step(reading_, step, place, table, last_call != items.rend() && &item == &*last_call));
      place.variables.add_if(steps.back().returned.has_value(), slot::kReturned);
    }
  }

  DescriptorReading& reading_;
  Names& names_;
  Descriptor& descriptor_;
  SubjectSpec& spec_;
};

}  // namespace

void read_operations(DescriptorReading& reading) {
  OperationReader reader(reading);
  const TomlEntry* operations = reading.top.find("ops");
  for (const TomlEntry& entry : members_of(operations)) reader.read_operation(entry);
  if (reading.descriptor.procedures.empty()) {
    throw Mistake{
        operations != nullptr ? operations->line : 1,
        "no operation is described besides init, so nothing could be checked; add one as [ops.NAME]"};
  }
}

}  // namespace listcheck::detail
