#include "cli/selection.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "models/operations.hpp"
#include "support/errors.hpp"
#include "support/nearest.hpp"
#include "support/text.hpp"

namespace listcheck::detail {
namespace {

bool is_among(const std::string& name, std::span<const std::string> names) {
  return std::any_of(names.begin(), names.end(),
                     [&](const std::string& other) { return same_ignoring_case(name, other); });
}

void check_names(const std::string& flag, std::span<const std::string> names,
                 std::span<const Target> targets) {
  std::vector<std::string> known;
  for (const Target& target : targets) {
    for (const Operation& operation : target.spec().operations) {
      if (!is_among(operation.name, known)) known.push_back(operation.name);
    }
  }
  for (const std::string& name : names) {
    if (is_among(name, known)) continue;
    if (same_ignoring_case(name, "init"))
      throw InputError(flag, "init runs before every trace, and is not named");
    throw InputError(flag, fmt::format("no operation is named {} (there are {}){}", in_quotes(name),
                                       join(known, ", "), did_you_mean(name, known)));
  }
}

void select_for(Subject& subject, const Options& options) {
  const SubjectSpec& spec = subject.spec();
  std::vector<std::size_t> unwanted;
  std::vector<std::string> names;
  for (std::size_t index = 0; index < spec.operations.size(); ++index) {
    const std::string& name = spec.operations[index].name;
    if ((options.only.empty() || is_among(name, options.only)) && !is_among(name, options.except)) continue;
    unwanted.push_back(index);
    names.push_back(name);
  }
  if (unwanted.empty()) return;
  const std::optional<std::uint16_t> first_maker = plain_allocation(spec);
  subject.leave_out(unwanted, fmt::format("{} {} left out of this run", join(names, ", "),
                                          names.size() == 1 ? "is" : "are"));
  // Whether an effect makes nodes is only known once it runs.
  const bool may_get_nodes =
      spec.start == Start::adopt ||
      std::any_of(spec.operations.begin(), spec.operations.end(), [](const Operation& each) {
        return each.effect && !each.names_node() && !each.is_left_out;
      });
  if (first_maker && !plain_allocation(spec) && !may_get_nodes) {
    throw InputError(spec.name, "no operation is left that makes a first node; keep one, such as " +
                                    spec.operations[*first_maker].name);
  }
}

}  // namespace

void select_operations(std::span<Target> targets, const Options& options) {
  check_names("--only", options.only, targets);
  check_names("--except", options.except, targets);
  for (Target& target : targets) select_for(*target.subject, options);
}

}  // namespace listcheck::detail
