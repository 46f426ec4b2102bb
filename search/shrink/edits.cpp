#include "search/shrink/edits.hpp"

#include <algorithm>
#include <tuple>

namespace listcheck::detail {
namespace {

auto complexity(std::span<const Step> steps, const SubjectSpec& subject) {
  std::uint64_t noise = 0, operations = 0, lists = 0, slots = 0, names = 0;
  unsigned __int128 keys = 0, values = 0, numbers = 0;
  for (const Step& step : steps) {
    noise += step.noise;
    operations += step.operation;
    for (const Parameter& parameter : subject.operations[step.operation].parameters) {
      const Word word = step[parameter];
      switch (parameter.kind) {
        case ParameterKind::list: lists += word == kOwnList ? 0 : word + (parameter.is_home ? 1 : 0); break;
        case ParameterKind::new_node: slots += word == kNoSlot ? 0 : word + 1; break;
        case ParameterKind::key: keys += word; break;
        case ParameterKind::value: values += word; break;
        case ParameterKind::position:
        case ParameterKind::size:
        case ParameterKind::number: numbers += word; break;
        case ParameterKind::node:
          operations += word != kNullNode ? kMostOperationNames : 0;
          names += is_of_step(word)   ? steps.size() - (word & kStepBits)
                   : is_adopted(word) ? steps.size() + 1 + static_cast<Slot>(word)
                                      : 0;
      }
    }
  }
  return std::tuple(operations, noise, lists, slots, keys, values, numbers, names);
}

// The maker's operation and place, with the step's own contents.
Step in_place_of(Step maker, const Step& step, const SubjectSpec& subject) {
  const Step own = converted(step, maker.operation, subject);
  for (const Parameter& parameter : subject.operations[maker.operation].parameters) {
    if (parameter.kind != ParameterKind::list && parameter.kind != ParameterKind::node)
      maker[parameter] = own[parameter];
  }
  maker.noise = step.noise;
  return maker;
}

}  // namespace

Steps without(std::span<const Step> steps, std::vector<bool> deleted, const SubjectSpec& subject) {
  const auto inserts = [&](const Step& step) { return subject.operations[step.operation].allocates(); };
  Steps edited(steps.begin(), steps.end());
  Steps kept;
  std::vector<std::uint32_t> new_index(steps.size(), kNullNode);
  for (std::size_t index = 0; index < edited.size(); ++index) {
    Step& step = edited[index];
    for_each_named_step(steps[index], subject, [&](std::uint32_t maker) {
      if (deleted[maker] && inserts(step) && inserts(edited[maker]))
        step = in_place_of(edited[maker], step, subject);
    });
    Step moved = step;
    if (!renumber(moved, subject, [&](std::uint32_t old) { return new_index[old]; })) deleted[index] = true;
    if (deleted[index]) continue;
    new_index[index] = static_cast<std::uint32_t>(kept.size());
    kept.push_back(moved);
  }
  return kept;
}

Steps without_run(std::span<const Step> steps, std::size_t first, std::size_t count,
                  const SubjectSpec& subject) {
  std::vector<bool> deleted(steps.size());
  std::fill_n(deleted.begin() + static_cast<std::ptrdiff_t>(first), count, true);
  return without(steps, std::move(deleted), subject);
}

bool is_simpler(std::span<const Step> left, std::span<const Step> right, const SubjectSpec& subject) {
  return left.size() != right.size() ? left.size() < right.size()
                                     : complexity(left, subject) < complexity(right, subject);
}

}  // namespace listcheck::detail
