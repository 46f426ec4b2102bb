#pragma once

#include <string_view>

#include "cli/exit_status.hpp"
#include "cli/options.hpp"

namespace listcheck::detail {

struct Command {
  std::string_view name;
  std::string_view summary;
  // Its arguments: "SUBJECT TRACE". "SUBJECT..." is one or more, and "[SUBJECT...]" any number.
  std::string_view arguments;
  std::vector<std::string_view> flags;     // its own, by their long names
  bool gives_verdict = true;               // so it also takes the common flags
  std::vector<std::string_view> examples;  // without the program's name
  Exit (*run)(const Options& options) = nullptr;

  // Those that its help lists.
  std::vector<std::string_view> all_flags() const;
  // Those, and the common ones that it passes over.
  std::vector<std::string_view> accepted_flags() const;
};

// In the order of the help.
const std::vector<Command>& all_commands();

// Each is in commands/, in the file of its name.
Command init_command();
Command list_command();
Command check_command();
Command replay_command();
Command shrink_command();
Command prove_command();
Command cycles_command();
Command mutate_command();
Command export_command();
Command fuzz_command();
Command merge_command();  // beside fuzz

}  // namespace listcheck::detail
