#include <fmt/core.h>

#include <algorithm>

#include <listcheck/detail/actions.hpp>
#include "machine/descriptor/reading.hpp"
#include "support/nearest.hpp"
#include "support/text.hpp"

namespace listcheck::detail {
namespace {

constexpr std::size_t kMostSteps = 256;
constexpr std::size_t kLongestOperationName = 64;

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
      const Register kept = read_register(reading_, item, text_of(item));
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
    if (list == nullptr) return steps.push_back(read_step(reading_, table, place, nullptr, true));

    table.forbid({"call", "set", "args", "each"}, "cannot stand beside 'steps': put it in a step");
    const std::span<const TomlEntry> items = items_of(list);
    if (items.empty()) fail(*list, "'steps' is empty");
    if (items.size() > kMostSteps) fail(*list, fmt::format("more steps than the limit of {}", kMostSteps));
    for (const TomlEntry& item : items) {
      const Table step(&item, kStepKeys);
      if (!action) step.forbid({"failed"}, "means nothing for init");
      steps.push_back(read_step(reading_, step, place, table.find("returns"), &item == &items.back()));
      place.variables.add_if(steps.back().returned.has_value(), slot::kReturned);
    }
  }

  DescriptorReading& reading_;
  Names& names_;
  Descriptor& descriptor_;
  Description& description_;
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
