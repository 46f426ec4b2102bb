#include <fmt/core.h>

#include "cli/command.hpp"
#include "cli/flags.hpp"
#include "packaging/describe.hpp"

namespace listcheck::detail {
namespace {

constexpr std::string_view kOpening = R"(.SH NAME
listcheck \- check hand\-written lists, pools and hash tables against a model
.SH SYNOPSIS
.B listcheck
.I COMMAND
.RI [ ARGUMENTS ]
.RI [ FLAGS ]
.SH DESCRIPTION
.B listcheck
runs a list, pool or hash table beside a reference model, reads its links after
every operation, and answers with a minimal sequence of operations that
breaks it.
.PP
A
.I SUBJECT
is a name from
.BR "listcheck list" ,
or the path of a descriptor: a TOML file that describes a 6502, Z80 or Game Boy
program.
A
.I TRACE
is a text file with one operation a line.
.PP
C and C++ code is checked by a program that the CMake function
.B listcheck_add
builds around it.
That program has these commands too.
)";

constexpr std::string_view kClosing = R"(.SH EXIT STATUS
.TP
.B 0
Everything held.
.TP
.B 1
A property failed.
.TP
.B 2
Bad usage or input.
.TP
.B 3
Incomplete: a budget ran out, the run was interrupted, or an operation never ran.
.TP
.B 4
listcheck itself failed, say at saving a file.
.SH ENVIRONMENT
.TP
.B NO_COLOR
Turns colour off.
.SH SEE ALSO
The manual and the examples, in
.I share/doc/listcheck
under the installation's prefix.
)";

// Text that troff prints as it is.
std::string literal(std::string_view text) {
  std::string escaped = text.starts_with('.') ? "\\&" : "";
  for (const char letter : text) {
    if (letter == '\\') {
      escaped += "\\e";
    } else if (letter == '\'') {
      escaped += "\\(aq";
    } else if (letter == '-') {
      escaped += "\\-";
    } else {
      escaped += letter;
    }
  }
  return escaped;
}

std::string bold(std::string_view text) { return "\\fB" + literal(text) + "\\fR"; }
std::string italic_after(std::string_view text) {
  return text.empty() ? "" : " \\fI" + literal(text) + "\\fR";
}

std::string section_of(const Command& command) {
  std::string text = fmt::format(".SS {}{}\n{}.\n.PP\nFlags:", bold(command.name),
                                 italic_after(command.arguments), literal(command.summary));
  for (const std::string_view name : command.all_flags()) text += "\n\\%" + bold(name);
  text += "\n.PP\n.RS 4\n.nf\n";
  for (const std::string_view example : command.examples) text += "listcheck " + literal(example) + "\n";
  return text + ".fi\n.RE\n";
}

std::string entry_of(const Flag& flag) {
  return fmt::format(".TP\n{}{}\n{}.\n", bold(flag.name), italic_after(flag.value), literal(flag.help));
}

}  // namespace

std::string manual_page(std::string_view version) {
  std::string text =
      fmt::format(".TH LISTCHECK 1 \"\" \"listcheck {}\" \"User Commands\"\n.ad l\n{}", version, kOpening);
  text += ".SH COMMANDS\n";
  for (const Command& command : all_commands()) text += section_of(command);
  text += ".SH FLAGS\n";
  for (const Flag& flag : all_flags()) text += entry_of(flag);
  text += entry_of({"-h,--help", "", "Show the commands or, after one, its flags"});
  text += entry_of({"-V,--version", "", "Show the version"});
  return text + std::string(kClosing);
}

}  // namespace listcheck::detail
