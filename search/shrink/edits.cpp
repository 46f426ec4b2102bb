#include "search/shrink/edits.hpp"

#include <listcheck/detail/actions.hpp>
#include <tuple>

#include "search/contain/runner.hpp"

namespace listcheck::detail {
namespace {

auto intricacy(std::span<const Step> steps) {
  std::uint64_t noise = 0, operations = 0, lists = 0, slots = 0, names = 0;
  unsigned __int128 keys = 0, values = 0;
  const auto rank = [](std::uint16_t list) { return list == kOwnList ? 0U : list + 1U; };
  for (const Step& step : steps) {
    noise += step.noise;
    operations += step.operation + (step.node != kNullNode ? kMostOperationNames : 0);
    lists += rank(step.list) + rank(step.from);
    slots += step.slot == kNoSlot ? 0U : step.slot + 1U;
    names += step.node < steps.size() ? steps.size() - step.node : 0;
    keys += step.key;
    values += step.value;
  }
  return std::tuple(operations, noise, lists, slots, keys, values, names);
}

}  // namespace

Steps without(std::span<const Step> steps, std::vector<bool> doomed, const Description& subject) {
  const auto is_named = [](const Step& step) { return step.node < kLooseName; };
  const auto inserts = [&](const Step& step) { return allocates(subject.operations[step.operation].action); };
  Steps edited(steps.begin(), steps.end());
  Steps kept;
  std::vector<std::uint32_t> new_index(steps.size());
  for (std::size_t index = 0; index < edited.size(); ++index) {
    Step& step = edited[index];
    if (is_named(step) && doomed[step.node] && inserts(step) && inserts(edited[step.node])) {
      const Step maker = edited[step.node];
      std::tie(step.operation, step.list, step.node) = std::tie(maker.operation, maker.list, maker.node);
    }
    if (is_named(step) && doomed[step.node]) doomed[index] = true;
    if (doomed[index]) continue;
    new_index[index] = static_cast<std::uint32_t>(kept.size());
    kept.push_back(step);
    if (is_named(step)) kept.back().node = new_index[step.node];
  }
  return kept;
}

bool is_simpler(std::span<const Step> left, std::span<const Step> right) {
  return left.size() != right.size() ? left.size() < right.size() : intricacy(left) < intricacy(right);
}

}  // namespace listcheck::detail
