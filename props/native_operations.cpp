// The records of an adapter's operations: its members, and those that listcheck_operations adds.
#include <fmt/core.h>

#include <algorithm>
#include <listcheck/detail/native_subject.hpp>

#include "models/operations.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace listcheck::detail {
namespace {

constexpr Misuse kMisuses[] = {Misuse::free_node, Misuse::null, Misuse::wrong_list, Misuse::live_node};
constexpr std::string_view kMisuseNames[] = {"free_node", "null", "wrong_list", "live_node"};
constexpr std::string_view kBuiltInVariables[] = {"list", "from", "node", "at", "key", "value", "slot"};

[[noreturn]] void fail(const Operation& operation, const std::string& cause) {
  throw InputError(operation.origin, fmt::format("the operation {} {}", in_quotes(operation.name), cause));
}

void check_parameter(const Operation& operation, const Parameter& parameter) {
  const auto is_its_name = [&](std::string_view name) { return same_ignoring_case(name, parameter.name); };
  const std::string name = in_quotes(parameter.name);
  if (const std::string fault = fault_in_name(parameter.name); !fault.empty())
    throw InputError(operation.origin, fault);
  const bool is_number = parameter.kind == ParameterKind::number;
  if (is_its_name("noise") ||
      (is_number && std::any_of(std::begin(kBuiltInVariables), std::end(kBuiltInVariables), is_its_name)))
    fail(operation, fmt::format("calls a variable {}, as a built-in one is; choose another name", name));
  for (const Parameter& other : operation.parameters) {
    if (is_its_name(other.name))
      fail(operation, fmt::format("takes two things called {}; name one, as in a_list(\"to\")", name));
  }
  if (is_number && static_cast<std::int64_t>(parameter.most) < 0)
    fail(operation, fmt::format("gives {} an empty range: its least is above its most", name));
}

// In `takes`, a partner only says that there is one: the last list, or the last node.
Parameter add_own(Operation& operation, Parameter parameter, const SubjectSpec& subject) {
  const auto last = [&](ParameterKind kind) {
    const auto found = std::find_if(operation.parameters.rbegin(), operation.parameters.rend(),
                                    [&](const Parameter& each) { return each.kind == kind; });
    return found == operation.parameters.rend() ? kNoVariable : found->variable;
  };
  if (parameter.kind == ParameterKind::new_node && subject.free != FreeKind::caller) return parameter;
  check_parameter(operation, parameter);
  if (parameter.kind == ParameterKind::node) parameter.home = last(ParameterKind::list);
  if (parameter.partner != kNoVariable) {
    parameter.partner = last(parameter.kind);
    if (parameter.partner == kNoVariable) fail(operation, "takes another_list with no list before it");
  }
  if (!add_parameter(operation, parameter, subject)) {
    fail(operation,
         fmt::format("takes too much: the limit is two lists, two nodes, a key, a value and {} more",
                     kOwnVariables));
  }
  return operation.parameters.back();
}

}  // namespace

std::size_t NativeSubject::place(Operation operation) {
  for (const Misuse misuse : kMisuses) {
    const bool applies =
        misuse == Misuse::live_node ? operation.row != kOwnRow : operation.gives == Gives::same_node;
    if ((tolerated_ | misuse) == tolerated_ && applies && fault_in_tolerating(operation, misuse).empty())
      operation.tolerates = operation.tolerates | misuse;
  }
  std::vector<Operation>& operations = spec_.operations;
  const auto index = static_cast<std::size_t>(
      std::find_if(operations.begin(), operations.end(),
                   [&](const Operation& other) { return other.name == operation.name; }) -
      operations.begin());
  if (index == kMostOperationNames) fail(operation, fmt::format("is past the limit of {}", index));
  operations.resize(std::max(operations.size(), index + 1));
  bindings_.resize(operations.size());
  if (!operations[index].origin.empty()) fail(operation, "is added twice");
  bindings_[index] = {.parameters = {operation.parameters.begin(), operation.parameters.end()}};
  operations[index] = std::move(operation);
  return index;
}

std::size_t NativeSubject::add_member(std::uint32_t row) {
  return place(built_in_operation(std::string(kBuiltIns[row].name), row, spec_));
}

std::size_t NativeSubject::add_operation(const OperationName& name, std::uint32_t row,
                                         std::span<const Parameter> own) {
  Operation operation = row == kOwnRow ? Operation{{}, name.text} : built_in_operation(name.text, row, spec_);
  operation.origin = fmt::format("{}:{}", name.file, name.line);
  if (const std::string fault = fault_in_name(name.text); !fault.empty())
    throw InputError(operation.origin, fault);
  if (same_ignoring_case(name.text, "repeat") || same_ignoring_case(name.text, "init"))
    fail(operation, "has a name that traces use otherwise; choose another");

  std::vector<Parameter> parameters(operation.parameters.begin(), operation.parameters.end());
  for (const Parameter& parameter : own) {
    if (parameter.kind == ParameterKind::new_node) operation.growth = Growth::allocates;
  }
  for (Parameter parameter : own) {
    // It may well be looked for, unless it is a new node's.
    parameter.is_compared = parameter.kind == ParameterKind::value && !operation.allocates();
    parameters.push_back(add_own(operation, parameter, spec_));
  }
  const std::size_t index = place(std::move(operation));
  bindings_[index].parameters = std::move(parameters);
  return index;
}

void NativeSubject::tolerate(std::size_t index, Misuse misuses) {
  Operation& operation = spec_.operations[index];
  operation.tolerates = misuses;
  for (std::size_t kind = 0; kind < std::size(kMisuses); ++kind) {
    if (!operation.survives(kMisuses[kind])) continue;
    const bool is_gone = kMisuses[kind] == Misuse::free_node && spec_.free == FreeKind::heap;
    const std::string fault =
        is_gone ? "has its nodes on the heap" : fault_in_tolerating(operation, kMisuses[kind]);
    if (!fault.empty())
      fail(operation, fmt::format("{}, so it cannot tolerate Misuse::{}", fault, kMisuseNames[kind]));
  }
}

void NativeSubject::note_if_never_run(std::string_view name) {
  const auto has_the_name = [&](const Operation& operation) { return operation.name == name; };
  if (std::any_of(spec_.operations.begin(), spec_.operations.end(), has_the_name)) return;
  const std::string assumption =
      fmt::format("the adapter's {} is a helper: it is no operation of this model", name);
  std::vector<std::string>& assumptions = spec_.assumptions;
  if (std::find(assumptions.begin(), assumptions.end(), assumption) == assumptions.end())
    assumptions.push_back(assumption);
}

}  // namespace listcheck::detail
