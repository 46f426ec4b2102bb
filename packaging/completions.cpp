// Each script asks the program being completed for its subjects, so it also serves one built by
// listcheck_add.
#include <fmt/core.h>

#include "cli/command.hpp"
#include "cli/flags.hpp"
#include "machine/symbols/symbol_file.hpp"
#include "packaging/describe.hpp"
#include "support/text.hpp"

namespace listcheck::detail {
namespace {

bool takes_subjects(const Command& command) { return command.arguments.find("SUBJECT") != std::string::npos; }

// The words that a flag's value may be, where they are few.
std::string choices_of(const Flag& flag) {
  if (flag.value == "CPU") return "6502 65c02 z80 z80n sm83";
  return flag.name == "--symbol-format" ? join(symbol_format_names(), " ") : "";
}

std::string with_backslashes(std::string_view text, std::string_view special) {
  std::string escaped;
  for (const char letter : text) {
    if (letter == '\\' || special.find(letter) != std::string_view::npos) escaped += '\\';
    escaped += letter;
  }
  return escaped;
}

std::string bash_case_of(const Flag& flag) {
  if (flag.value.empty()) return "";
  std::string action = "return";
  if (flag.value == "FILE") action = "compopt -o default; return";
  if (flag.value == "DIR") action = "compopt -o dirnames; return";
  if (!choices_of(flag).empty()) action = fmt::format("words='{}'", choices_of(flag));
  return fmt::format("    {}{}{}) {} ;;\n", flag.short_name(), flag.short_name().empty() ? "" : " | ",
                     flag.long_name(), action);
}

std::string bash_case_of(const Command& command) {
  std::string flags;
  for (const std::string_view name : command.all_flags()) flags += fmt::format("{} ", name);
  return fmt::format("    {}) flags='{}--help' arguments='{}' ;;\n", command.name, flags, command.arguments);
}

std::string zsh_spec_of(const Flag& flag, std::string_view name) {
  std::string action = " ";
  if (flag.value == "FILE") action = "_files";
  if (flag.value == "DIR") action = "_files -/";
  if (!choices_of(flag).empty()) action = "(" + choices_of(flag) + ")";
  const bool has_value = !flag.value.empty();
  const std::string value = has_value ? fmt::format(":{}:{}", with_backslashes(flag.value, ":"), action) : "";
  return shell_word(fmt::format("*{}{}[{}]{}", name, has_value && name.starts_with("--") ? "=" : "",
                                with_backslashes(flag.help, "[]:"), value));
}

std::string zsh_case_of(const Command& command) {
  std::string text = fmt::format("  {}) _arguments '--help[Show the flags]'", command.name);
  for (const std::string_view name : command.all_flags()) {
    const Flag& flag = find_flag(name);
    text += " \\\n    " + zsh_spec_of(flag, name);
    if (!flag.short_name().empty()) text += " \\\n    " + zsh_spec_of(flag, flag.short_name());
  }
  if (!command.arguments.empty())
    text += takes_subjects(command) ? " \\\n    '*: :_listcheck_subjects'" : " \\\n    '*:file:_files'";
  return text + " ;;\n";
}

std::string fish_word(std::string_view text) { return "'" + with_backslashes(text, "'") + "'"; }

std::string fish_options_of(const Flag& flag) {
  std::string text = fmt::format("-l {} -d {}", flag.long_name().substr(2), fish_word(flag.help));
  if (!flag.short_name().empty()) text += fmt::format(" -s {}", flag.short_name()[1]);
  if (flag.value == "FILE") return text + " -r -F";
  if (flag.value == "DIR") return text + " -x -a '(__fish_complete_directories)'";
  if (!choices_of(flag).empty()) return text + " -x -a " + fish_word(choices_of(flag));
  return flag.value.empty() ? text : text + " -x";
}

}  // namespace

std::string bash_completion() {
  std::string names, commands, flags;
  for (const Command& command : all_commands()) {
    names += fmt::format("{} ", command.name);
    commands += bash_case_of(command);
  }
  for (const Flag& flag : all_flags()) flags += bash_case_of(flag);
  return fmt::format(R"sh(# Completion of listcheck for bash.
_listcheck() {{
  local program=${{1/#\~/$HOME}} word=$2 previous=$3 words='' flags='' arguments=''
  COMPREPLY=()
  # Bash splits --flag=value in three.
  [[ $previous == = ]] && previous=${{COMP_WORDS[COMP_CWORD - 2]}}
  case ${{COMP_WORDS[1]}} in
{1}  esac
  case $previous in
{2}  esac
  if [[ -n $words ]]; then
    :
  elif ((COMP_CWORD == 1)) || [[ $previous == help ]]; then
    words='{0}--help --version'
  elif [[ $word == -* ]]; then
    words=$flags
  elif [[ -n $arguments ]]; then
    compopt -o filenames
    mapfile -t COMPREPLY < <(
      compgen -f -- "$word"
      [[ $arguments == *SUBJECT* ]] && "$program" list 2>/dev/null | while read -r name _; do
        [[ $name == "$word"* ]] && printf '%s\n' "$name"
      done
    )
    return 0
  fi
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}}
complete -F _listcheck listcheck
)sh",
                     names, commands, flags);
}

std::string zsh_completion() {
  std::string names, commands;
  for (const Command& command : all_commands()) {
    names += "  " + shell_word(fmt::format("{}:{}", command.name, command.summary)) + "\n";
    commands += zsh_case_of(command);
  }
  return fmt::format(R"sh(#compdef listcheck

local program=${{(Q)words[1]/#\~/$HOME}}
local -a known=(
{0})

_listcheck_subjects() {{
  local -a subjects=(${{${{(f)"$($program list 2>/dev/null)"}}%% *}})
  _alternative 'subjects:subject:compadd -a subjects' 'files:file:_files'
}}

if ((CURRENT == 2)); then
  _describe command known
  return
fi
shift words
((CURRENT--))
case $words[1] in
  help) _describe command known ;;
{1}esac
)sh",
                     names, commands);
}

std::string fish_completion() {
  std::string text = R"sh(# Completion of listcheck for fish.
function __listcheck_subjects
    set -l program (commandline -opc)[1]
    $program list 2>/dev/null | string replace -r ' +' \t
end

complete -c listcheck -s h -l help -d 'Show help'
complete -c listcheck -n __fish_use_subcommand -l version -d 'Show the version'
)sh";
  for (const Command& command : all_commands()) {
    text += fmt::format("\ncomplete -c listcheck -n __fish_use_subcommand -f -a {} -d {}\n", command.name,
                        fish_word(command.summary));
    const std::string start =
        fmt::format("complete -c listcheck -n '__fish_seen_subcommand_from {}' ", command.name);
    if (command.arguments.empty()) text += start + "-f\n";
    if (takes_subjects(command)) text += start + "-a '(__listcheck_subjects)'\n";
    for (const std::string_view name : command.all_flags())
      text += start + fish_options_of(find_flag(name)) + "\n";
  }
  return text;
}

}  // namespace listcheck::detail
