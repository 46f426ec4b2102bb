#include "cli/trace_file.hpp"

#include <fmt/core.h>

#include "fuzz/input.hpp"
#include "search/contain/watch.hpp"
#include "support/errors.hpp"

namespace listcheck::detail {
namespace {

// A letter for each slot, 'y' where init leaves a node. Empty if init fails, which running the trace then
// shows.
std::string adopted_slots(Sandbox& sandbox) {
  const std::vector<std::string> messages = watch(sandbox, [](Runner& runner, const Channel& parent) {
    if (!runner.start()) return;
    const Pool& pool = runner.checker().model().pool();
    std::string letters;
    for (std::uint32_t slot = 0; slot < pool.capacity(); ++slot) letters += pool.is_live(slot) ? 'y' : 'n';
    parent.send(letters);
  });
  return messages.empty() ? "" : messages.front();
}

}  // namespace

Steps read_trace_for(Target& target, const std::string& file, std::vector<std::uint32_t>* lines) {
  std::vector<std::uint32_t> numbers;
  const Steps steps = read_trace_or_input(file, target.spec(), &numbers);
  // An input has no lines, and the mutator may name any slot in it.
  const bool may_be_wrong = target.spec().start == Start::adopt && !numbers.empty();
  const std::string adopted = may_be_wrong ? adopted_slots(target.sandbox) : "";
  for (std::size_t index = 0; !adopted.empty() && index < steps.size(); ++index) {
    for (const Parameter& parameter : target.spec().operations[steps[index].operation].live_nodes()) {
      const auto slot = static_cast<Slot>(steps[index][parameter]);
      if (!is_adopted(steps[index][parameter]) || (slot < adopted.size() && adopted[slot] == 'y')) continue;
      throw InputError(file, numbers[index],
                       fmt::format("'@{}' names no node: init leaves that place in the pool free", slot));
    }
  }
  if (lines != nullptr) *lines = std::move(numbers);
  return steps;
}

}  // namespace listcheck::detail
