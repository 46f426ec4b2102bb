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

bool takes_value(std::string_view word) {
  return std::any_of(all_flags().begin(), all_flags().end(), [&](const Flag& flag) {
    return !flag.value.empty() && (word == flag.long_name() || word == flag.short_name());
  });
}

// Flags may come before the command too, so it is the first word that is neither a flag nor a flag's value.
std::size_t place_of_command(const std::vector<std::string>& words) {
  std::size_t place = 0;
  while (place < words.size() && words[place].starts_with('-')) place += takes_value(words[place]) ? 2 : 1;
  return place;
}

// Left to CLI11, "--corpus=" from an unset shell variable would take the next word, and "-o=x" would name
// "=x".
void settle_values(std::vector<std::string>& words) {
  for (std::string& word : words) {
    if (word == "--") return;
    const std::string name = word.substr(0, word.find('='));
    if (!takes_value(name)) continue;
    if (word == name + "=" || (word == name && &word == &words.back()))
      throw InputError(name, "its value is missing");
    if (word != name && !name.starts_with("--")) word.erase(name.size(), 1);
  }
}

void add_flag(CLI::App& app, const Flag& flag, Options& options) {
  const auto take = [&flag, &options](const std::string& value) {
    try {
      if (value.starts_with("--")) throw InputError("its value is missing before " + in_quotes(value));
      flag.take(options, value);
    } catch (const InputError& error) {
      throw InputError(std::string(flag.long_name()), error.what());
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

// From what CLI11 left over. As an option of its own, it would read an argument in brackets as a list.
std::vector<std::string> arguments_among(const std::vector<std::string>& rest, const Command& command) {
  std::vector<std::string> arguments;
  for (auto word = rest.begin(); word != rest.end(); ++word) {
    if (*word == "--") {
      arguments.insert(arguments.end(), word + 1, rest.end());
      break;
    }
    if (word->size() > 1 && word->starts_with('-')) refuse_flag(command, *word);
    arguments.push_back(*word);
  }
  return arguments;
}

}  // namespace

Invocation parse_command_line(int argc, char** argv, std::string_view version) {
  Invocation invocation;
  Options& options = invocation.options;
  options.program = argc > 0 ? argv[0] : "listcheck";
  const std::string program = printable(options.program.substr(options.program.rfind('/') + 1));
  std::vector<std::string> words(argv + std::min(argc, 1), argv + argc);
  options.words = words;

  const std::string first = words.empty() ? "" : words[0];
  if (first == "--version" || first == "-V") return {.text = fmt::format("listcheck {}\n", version)};
  if (first == "--help" || first == "-h" || first == "help") {
    return {.text = words.size() == 1 ? program_help(program)
                                      : command_help(program, find_command(words[1], program))};
  }
  const std::size_t place = place_of_command(words);
  if (place >= words.size()) throw InputError("a command is needed\n\n" + program_help(program));
  const Command& command = find_command(words[place], program);
  words.erase(words.begin() + static_cast<std::ptrdiff_t>(place));
  settle_values(words);
  options.command = command.name;

  CLI::App app;
  app.allow_extras();
  for (const std::string_view name : command.accepted_flags()) add_flag(app, find_flag(name), options);
  try {
    std::reverse(words.begin(), words.end());
    app.parse(words);
  } catch (const CLI::CallForHelp&) {
    return {.text = command_help(program, command)};
  } catch (const CLI::ParseError& error) {
    throw InputError(error.what());
  }
  options.arguments = arguments_among(app.remaining(), command);
  check_arguments(command, options, program);
  invocation.command = &command;
  return invocation;
}

}  // namespace listcheck::detail
