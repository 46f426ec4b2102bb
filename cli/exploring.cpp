#include "cli/exploring.hpp"

#include <fmt/core.h>

#include "cli/output/console.hpp"
#include "support/text.hpp"

namespace listcheck::detail {

ExploreOptions exploring(const Options& options, const Reporter& reporter, const SubjectSpec& subject) {
  const std::uint64_t memory = options.memory.value_or(default_memory_budget());
  const auto on_progress = [&subject, memory](const Explored& explored) {
    if (!progress_is_due()) return;
    show_progress(fmt::format("{}: depth {}, {}, {} of {}", subject.name, explored.depth,
                              counted(explored.states, "state"), memory_size(explored.bytes),
                              memory_size(memory)));
  };
  return {.alphabet = {options.values, options.keys, options.sizes},
          .depth = options.depth,
          .states = options.max_states,
          .seconds = options.seconds,
          .memory = memory,
          .jobs = reporter.jobs(),
          .on_progress = shows_progress() ? on_progress : std::function<void(const Explored&)>()};
}

std::string assumed_lines(const std::vector<std::string>& assumptions) {
  std::string text;
  for (const std::string& assumption : assumptions) text += wrapped("  ", "assumed: " + assumption, 4);
  return text;
}

}  // namespace listcheck::detail
