#pragma once

#include "cli/command.hpp"

namespace listcheck::detail {

struct Invocation {
  const Command* command = nullptr;  // null: only print `text`, which is the help or the version
  Options options;
  std::string text;
};

// Throws InputError.
Invocation parse_command_line(int argc, char** argv, std::string_view version);

}  // namespace listcheck::detail
