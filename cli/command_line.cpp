#include "cli/command_line.hpp"

#include <fmt/core.h>

#include <CLI/CLI.hpp>

#include "cli/flags.hpp"
#include "cli/help.hpp"
#include "support/errors.hpp"
#include "support/nearest.hpp"
#include "support/text.hpp"

namespace listcheck::detail {
namespace {

const Command& find_command(const std::string& word, const std::string& program) {
  std::vector<std::string> names;
  for (const Command& command : all_commands()) {
    if (same_ignoring_case(command.name, word)) return command;
    names.emplace_back(command.name);
  }
  const std::string guess = did_you_mean(word, names);
  throw InputError(fmt::format("{} is not a command{}", in_quotes(word),
                               guess.empty() ? fmt::format("; see '{} --help'", program) : guess));
}

void add_flag(CLI::App& app, const Flag& flag, Options& options) {
  const auto take = [&flag, &options](const std::string& value) {
    try {
      flag.take(options, value);
    } catch (const InputError& error) {
      throw InputError(std::string(flag.name.substr(flag.name.find("--"))), error.what());
    }
  };
  const std::string name(flag.name);
  if (flag.value.empty()) {
    app.add_flag_callback(name, [take] { take({}); });
    return;
  }
  const auto take_each = [take](const CLI::results_t& values) {
    for (const std::string& value : values) take(value);
    return true;
  };
  app.add_option(name, take_each)->type_name(std::string(flag.value))->expected(1)->take_all();
}

void check_arguments(const Command& command, const Options& options, const std::string& program) {
  const std::string_view wanted = command.arguments;
  const auto words =
      wanted.empty() ? 0 : static_cast<std::size_t>(std::count(wanted.begin(), wanted.end(), ' ') + 1);
  const std::size_t least = words - static_cast<std::size_t>(std::count(wanted.begin(), wanted.end(), '['));
  const std::size_t given = options.arguments.size();
  if (given >= least && (given <= words || wanted.find("...") != std::string_view::npos)) return;
  throw InputError(fmt::format("{} takes {}, but was given {}; see '{} {} --help'", command.name,
                               wanted.empty() ? "no arguments" : wanted, counted(given, "argument"), program,
                               command.name));
}

[[noreturn]] void refuse_flag(const Command& command, const std::string& word) {
  const std::vector<std::string_view> flags = command.all_flags();
  const std::string name = word.substr(0, word.find('='));
  throw InputError(fmt::format("{} has no flag {}{}", command.name, in_quotes(name),
                               did_you_mean(name, std::vector<std::string>(flags.begin(), flags.end()))));
}

}  // namespace

Invocation parse_command_line(int argc, char** argv, std::string_view version) {
  Invocation invocation;
  Options& options = invocation.options;
  options.program = argc > 0 ? argv[0] : "listcheck";
  const std::string program = printable(options.program.substr(options.program.rfind('/') + 1));
  std::vector<std::string> words(argv + std::min(argc, 1), argv + argc);
  options.words = words;
  if (words.empty()) throw InputError("a command is needed\n\n" + program_help(program));

  if (words[0] == "--version" || words[0] == "-V") return {.text = fmt::format("listcheck {}\n", version)};
  if (words[0] == "--help" || words[0] == "-h" || words[0] == "help") {
    return {.text = words.size() == 1 ? program_help(program)
                                      : command_help(program, find_command(words[1], program))};
  }
  // Flags may come before the command too.
  const auto named = std::find_if(words.begin(), words.end(), [&](const std::string& word) {
    return !words[0].starts_with('-') ||
           std::any_of(all_commands().begin(), all_commands().end(),
                       [&](const Command& command) { return command.name == word; });
  });
  const Command& command = find_command(named == words.end() ? words[0] : *named, program);
  words.erase(named);
  options.command = command.name;

  CLI::App app;
  app.allow_extras();
  for (const std::string_view name : command.all_flags()) add_flag(app, find_flag(name), options);
  app.add_option("arguments", options.arguments);
  try {
    std::reverse(words.begin(), words.end());
    app.parse(words);
  } catch (const CLI::CallForHelp&) {
    return {.text = command_help(program, command)};
  } catch (const CLI::ParseError& error) {
    throw InputError(error.what());
  }
  for (const std::string& extra : app.remaining()) {
    if (extra != "--") refuse_flag(command, extra);
  }
  check_arguments(command, options, program);
  invocation.command = &command;
  return invocation;
}

}  // namespace listcheck::detail
