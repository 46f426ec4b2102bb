#include "cli/command.hpp"

namespace listcheck::detail {
namespace {

// A script may pass these to every command that gives a verdict, whether or not that one has a use for them.
constexpr std::string_view kCommonFlags[] = {
    "--seed", "--cases", "--time", "--jobs", "--hang-time", "--corpus", "--json", "--junit", "--html",
};

}  // namespace

std::vector<std::string_view> Command::all_flags() const {
  std::vector<std::string_view> all = flags;
  if (gives_verdict) all.insert(all.end(), std::begin(kCommonFlags), std::end(kCommonFlags));
  return all;
}

const std::vector<Command>& all_commands() {
  static const std::vector<Command> commands{
      init_command(),  list_command(),  check_command(),  replay_command(), shrink_command(), fuzz_command(),
      merge_command(), prove_command(), cycles_command(), mutate_command(), export_command(),
  };
  return commands;
}

}  // namespace listcheck::detail
