// What an operation takes beyond the variables of its meaning.
#include <fmt/core.h>

#include <algorithm>

#include "machine/descriptor/reading.hpp"
#include "models/operations.hpp"
#include "support/text.hpp"

namespace listcheck::detail {
namespace {

constexpr std::string_view kOtherWords[] = {"byte", "word", "old", "noise", "slot"};

void check_name(const TomlEntry& entry, Cpu cpu, ModelKind model, const std::vector<std::string>& earlier) {
  const std::string& name = entry.key;
  const auto is_it = [&](std::string_view word) { return same_ignoring_case(word, name); };
  const auto is_letter = [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; };
  fail_on_fault(entry, fault_in_name(name));
  if (!std::all_of(name.begin(), name.end(), is_letter) ||
      std::isdigit(static_cast<unsigned char>(name[0])) != 0)
    fail(entry, in_quotes(name) +
                    " cannot be a variable: a name is letters, digits and '_', and begins with no digit");
  if (std::any_of(slot::kNames.begin(), slot::kNames.end(), is_it) || find_register(cpu, name) ||
      is_it(slot::name_of(slot::kAt, model)) || is_it(slot::name_of(slot::kKey, model)) ||
      is_it(slot::name_of(slot::kValue, model)) ||
      std::any_of(std::begin(kOtherWords), std::end(kOtherWords), is_it))
    fail(entry, in_quotes(name) + " is the name of a built-in; choose another for the variable");
  if (std::any_of(earlier.begin(), earlier.end(), is_it))
    fail(entry, "the variable " + in_quotes(name) + " is given twice");
}

Parameter read_variable(const TomlEntry& entry, Names& names) {
  const std::string_view text = scalar_of(entry);
  const RangeText ends = split_range(text);
  if (!ends.last)
    fail(entry,
         fmt::format("{} needs a range such as \"0..9\", found {}", in_quotes(entry.key), in_quotes(text)));
  const Number least = names.number(entry, ends.first), most = names.number(entry, *ends.last);
  if (most < least)
    fail(entry, fmt::format("the range of {} is empty: {} is above {}", in_quotes(entry.key), least, most));
  const Word width = static_cast<Word>(most) - static_cast<Word>(least);
  if (width > kMostOwnNumber || least < -Number{kMostOwnNumber} || most > Number{kMostOwnNumber})
    fail(entry,
         fmt::format("the range of {} is too wide: a variable has at most 32 bits", in_quotes(entry.key)));
  return {.name = entry.key, .least = least, .most = width};
}

// A step that is repeated for each list or node has one of its own.
bool uses(const Routine& step, std::uint32_t variable) {
  if (step.each != Each::once && variable == (step.each == Each::list ? slot::kList : slot::kNode))
    return false;
  return (step.call && step.call->value.uses(variable)) || (step.failed && step.failed->uses(variable)) ||
         (step.bank && step.bank->uses(variable)) ||
         std::any_of(step.inputs.begin(), step.inputs.end(), [&](const Assignment& input) {
           return input.value.uses(variable) || input.address.uses(variable) ||
                  (input.bank && input.bank->uses(variable));
         });
}

bool uses(const Procedure& procedure, std::uint32_t variable) {
  bool is_used = false;
  for (const Routine& step : procedure.steps) is_used |= uses(step, variable);
  for (const auto* expression : {&procedure.failed, &procedure.max_cycles})
    is_used |= *expression && (*expression)->uses(variable);
  for (const auto* conditions : {&procedure.preconditions, &procedure.ensures, &procedure.ensures_failed}) {
    for (const Formula& condition : *conditions) is_used |= condition.value.uses(variable);
  }
  for (const Expression& old : procedure.olds) is_used |= old.uses(variable);
  return is_used;
}

}  // namespace

std::vector<std::string> read_variables(const DescriptorReading& reading, const TomlEntry* vars,
                                        Operation& operation) {
  std::vector<std::string> names;
  for (const TomlEntry& entry : members_of(vars)) {
    check_name(entry, reading.descriptor.cpu, reading.descriptor.spec.model, names);
    if (!add_parameter(operation, read_variable(entry, reading.names), reading.descriptor.spec))
      fail_past_limit(entry, "variables", kOwnVariables);
    names.push_back(entry.key);
  }
  return names;
}

void take_what_is_used(Operation& operation, const Procedure& procedure, const SubjectSpec& subject) {
  if (subject.model == ModelKind::allocator) {
    // With a block, `size` is its own.
    if (uses(procedure, slot::kNode) || uses(procedure, slot::kKey)) {
      add_parameter(operation, parameters::node, subject);
    } else if (uses(procedure, slot::kValue)) {
      add_parameter(operation, parameters::size, subject);
    }
    return;
  }
  if (uses(procedure, slot::kAt)) add_parameter(operation, parameters::position, subject);
  // With a key, `list` is its bucket.
  const bool takes_key = uses(procedure, slot::kKey);
  const bool takes_list = subject.has_nodes() && subject.model != ModelKind::pool && !takes_key &&
                          (uses(procedure, slot::kList) || uses(procedure, slot::kLength));
  if (takes_list) add_parameter(operation, parameters::list, subject);
  if (uses(procedure, slot::kNode))
    add_parameter(operation, takes_list ? parameters::node_in_list : parameters::node, subject);
  if (takes_key) add_parameter(operation, parameters::key, subject);
  if (uses(procedure, slot::kValue)) add_parameter(operation, parameters::compared, subject);
}

}  // namespace listcheck::detail
