#include "models/operations.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "models/nodeless.hpp"
#include "models/signature.hpp"
#include "support/text.hpp"

namespace listcheck::detail {
namespace {

constexpr std::size_t kLongestName = 64;

// A parameter only views its name, so that the built-in ones can be constants.
std::string_view lasting(std::string_view name) {
  static std::set<std::string, std::less<>> names;
  return *names.emplace(name).first;
}

// The usual ones of its kind first, so that `length` and the model find a list, a key and a value.
Variable free_variable(const Operation& operation, ParameterKind kind) {
  std::vector<Variable> choices;
  if (kind == ParameterKind::list) choices = {Variable::list, Variable::from};
  if (kind == ParameterKind::node || kind == ParameterKind::new_node)
    choices = {Variable::node, Variable::at};
  if (kind == ParameterKind::position) choices = {Variable::at};
  if (kind == ParameterKind::key) choices = {Variable::key};
  if (kind == ParameterKind::value) choices = {Variable::value};
  for (std::size_t own = 0; own < kOwnVariables; ++own)
    choices.push_back(static_cast<Variable>(static_cast<std::size_t>(Variable::own) + own));
  const auto free =
      std::find_if(choices.begin(), choices.end(), [&](Variable each) { return !operation.takes(each); });
  return free == choices.end() ? kNoVariable : *free;
}

Word most_of(const Parameter& parameter, const SubjectSpec& subject) {
  switch (parameter.kind) {
    case ParameterKind::list: return subject.lists - 1;
    case ParameterKind::node:
    case ParameterKind::new_node: return subject.capacity - 1;
    case ParameterKind::value: return all_ones(subject.value_bits);
    case ParameterKind::key: return all_ones(subject.key_bits);
    case ParameterKind::position: return subject.capacity;
    case ParameterKind::size: return subject.arena.most_size - subject.arena.least_size;
    case ParameterKind::number: break;
  }
  return parameter.most;
}

}  // namespace

Operation built_in_operation(std::string name, std::uint32_t row, const SubjectSpec& subject) {
  const Signature signature = signature_of(row, subject.free == FreeKind::caller);
  Operation operation{{row, signature.growth, signature.gives}, std::move(name)};
  for (const Parameter& parameter : signature.parameters) add_parameter(operation, parameter, subject);
  return operation;
}

bool add_parameter(Operation& operation, Parameter parameter, const SubjectSpec& subject) {
  if (parameter.variable == kNoVariable) parameter.variable = free_variable(operation, parameter.kind);
  if (parameter.variable == kNoVariable) return false;
  parameter.name = lasting(parameter.name);
  parameter.most = most_of(parameter, subject);
  if (parameter.kind == ParameterKind::size)
    parameter.least = static_cast<std::int64_t>(subject.arena.least_size);
  operation.has_offsets |= subject.model == ModelKind::allocator;
  extend(operation, parameter);
  return true;
}

std::vector<std::string> left_out_of(const SubjectSpec& subject) {
  std::vector<std::string> names;
  for (const Operation& operation : subject.operations) {
    if (operation.is_left_out) names.push_back(operation.name);
  }
  return names;
}

bool follows_order(const Operation& operation) {
  return operation.row != kOwnRow &&
         (kBuiltIns[operation.row].name == "insert_sorted" || kBuiltIns[operation.row].name == "sort");
}

std::optional<std::uint16_t> plain_allocation(const SubjectSpec& subject) {
  for (std::size_t index = 0; index < subject.operations.size(); ++index) {
    const Operation& operation = subject.operations[index];
    if (operation.allocates() && !operation.names_node() && !operation.is_left_out) return index;
  }
  return std::nullopt;
}

std::string fault_in_name(std::string_view name) {
  if (!name.empty() && name.size() <= kLongestName && printable(name) == name &&
      name.find_first_of(" #=") == std::string::npos && name.find("\xC2\xA0") == std::string::npos)
    return {};
  return fmt::format("a trace cannot spell {}: a name has 1 to {} characters, and no space, '#' or '='",
                     in_quotes(name), kLongestName);
}

std::string fault_in_tolerating(const Operation& operation, Misuse misuse) {
  if (misuse == Misuse::live_node)
    return operation.takes(ParameterKind::new_node) ? "" : "is handed no node to insert";
  if (!operation.names_node()) return "is given no node";
  if (operation.row != kOwnRow && kBuiltIns[operation.row].model == ModelKind::allocator) {
    if (misuse != Misuse::null) return "is an allocator's, whose free blocks are gone";
    if (operation.gives == Gives::node)
      return "would allocate when it is given null; describe that as an alloc";
  }
  return misuse == Misuse::wrong_list && operation.nodes.front().home == kNoVariable ? "is given no list"
                                                                                     : "";
}

std::string fault_in_when_full(const SubjectSpec& subject) {
  if (subject.when_full == WhenFull::refuse || subject.when_full == WhenFull::grow) return {};
  if (!subject.has_nodes()) return fault_in_dropping(subject);
  if (subject.free == FreeKind::caller) return "nothing is dropped where the caller supplies the nodes";
  if (subject.when_full != WhenFull::drop_any) {
    return subject.model == ModelKind::lists
               ? ""
               : fmt::format("a {} has no front or back to drop",
                             kModelNames[static_cast<std::size_t>(subject.model)]);
  }
  // A new node on the heap does not say which old one went, and where a sorted one lands depends on that.
  const bool is_on_heap = subject.free == FreeKind::heap;
  const auto hides_it = [&](const Operation& operation) {
    if (!operation.allocates() || (operation.has_result && !is_on_heap)) return false;
    if (subject.model == ModelKind::map && !is_on_heap) return !subject.has(Field::key);
    return !subject.shows_order() || (operation.compares_values && !is_on_heap && !subject.has(Field::value));
  };
  const auto hider = std::find_if(subject.operations.begin(), subject.operations.end(), hides_it);
  if (hider == subject.operations.end()) return {};
  return fmt::format("nothing shows which node {} drops; describe its result, or the lists and their values",
                     printable(hider->name));
}

std::string fault_in_start(const SubjectSpec& subject) {
  if (subject.start != Start::adopt) return {};
  const bool shows_live =
      subject.has(Field::used) || subject.free == FreeKind::list || subject.free == FreeKind::stack;
  if (subject.model == ModelKind::lists && !subject.shows_order())
    return "nothing shows what init leaves in the lists; describe head and next, or entry";
  if (!subject.shows_order() && !shows_live)
    return "nothing shows which nodes init leaves live; describe used, or a free list or stack";
  if (subject.model == ModelKind::map && !subject.has(Field::key))
    return "nothing shows the keys that init leaves; describe key";
  const bool needs_values = std::any_of(
      subject.operations.begin(), subject.operations.end(),
      [](const Operation& operation) { return operation.compares_values || follows_order(operation); });
  return needs_values && !subject.has(Field::value)
             ? "nothing shows the values that init leaves; describe value"
             : "";
}

std::string fault_in_ties(const SubjectSpec& subject) {
  if (subject.ties != Ties::any || subject.model != ModelKind::lists || subject.shows_order()) return {};
  return "nothing shows which way a tie fell; describe head and next, or entry";
}

}  // namespace listcheck::detail
