#include "cli/help.hpp"

#include <fmt/core.h>

#include "cli/flags.hpp"
#include "support/text.hpp"

namespace listcheck::detail {
namespace {

std::string row(std::string_view term, std::size_t width, std::string_view meaning) {
  return wrapped(fmt::format("  {:<{}} ", term, width), meaning, width + 3);
}

}  // namespace

std::string program_help(const std::string& program) {
  std::string text = fmt::format(
      "Checks hand-written lists, pools and hash tables against a model, and answers\n"
      "with a minimal sequence of operations that breaks them.\n\n"
      "Usage: {} COMMAND [ARGUMENTS] [FLAGS]\n\nCommands:\n",
      program);
  for (const Command& command : all_commands()) text += row(command.name, 11, command.summary);
  text += "\nA SUBJECT is a name from 'list', or the path of a descriptor.\n\nExamples:\n";
  for (const Command& command : all_commands())
    text += fmt::format("  {} {}\n", program, command.examples.front());
  return text + fmt::format(
                    "\n'{0} COMMAND --help' shows a command's flags.\n'{0} --version' shows the version.\n\n"
                    "Exit status: 0 everything held, 1 a property failed, 2 bad usage or input,\n"
                    "3 incomplete, 4 listcheck itself failed.\n",
                    program);
}

std::string command_help(const std::string& program, const Command& command) {
  std::string text = wrapped("", std::string(command.summary) + ".", 0);
  text += fmt::format("\nUsage: {} {} {}{}[FLAGS]\n\nFlags:\n", program, command.name, command.arguments,
                      command.arguments.empty() ? "" : " ");
  for (const std::string_view name : command.all_flags()) {
    const Flag& flag = find_flag(name);
    text += row(fmt::format("{} {}", flag.name, flag.value), 20, flag.help);
  }
  text += row("-h,--help", 20, "Show this help") + "\nExamples:\n";
  for (const std::string_view example : command.examples) text += fmt::format("  {} {}\n", program, example);
  return text;
}

}  // namespace listcheck::detail
