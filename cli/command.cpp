#include "cli/command.hpp"

#include <algorithm>
#include <span>

namespace listcheck::detail {
namespace {

// A script may pass these to every command, whether or not that one has a use for them.
constexpr std::string_view kSearchFlags[] = {"--seed", "--cases",     "--time",
                                             "--jobs", "--hang-time", "--corpus"};
constexpr std::string_view kSelectionFlags[] = {"--only", "--except"};
constexpr std::string_view kReportFlags[] = {"--json", "--junit", "--html"};

void add_missing(std::vector<std::string_view>& flags, std::span<const std::string_view> more) {
  for (const std::string_view flag : more) {
    if (std::find(flags.begin(), flags.end(), flag) == flags.end()) flags.push_back(flag);
  }
}

}  // namespace

std::vector<std::string_view> Command::all_flags() const {
  std::vector<std::string_view> all = flags;
  if (gives_verdict) {
    add_missing(all, kSearchFlags);
    add_missing(all, kSelectionFlags);
    add_missing(all, kReportFlags);
  }
  return all;
}

std::vector<std::string_view> Command::accepted_flags() const {
  std::vector<std::string_view> accepted = all_flags();
  add_missing(accepted, kSearchFlags);
  return accepted;
}

const std::vector<Command>& all_commands() {
  static const std::vector<Command> commands{
      init_command(),  list_command(),  check_command(),  replay_command(), shrink_command(), fuzz_command(),
      merge_command(), prove_command(), cycles_command(), mutate_command(), export_command(),
  };
  return commands;
}

}  // namespace listcheck::detail
