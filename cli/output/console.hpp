// Standard output and standard error.
#pragma once

#include <string>
#include <string_view>

namespace listcheck::detail {

void print(std::string_view text);
bool has_printed();
// One line or several, made printable.
void print_error(std::string_view message);

// Not when it is piped, under NO_COLOR or on a dumb terminal.
bool output_takes_colour();
bool shows_progress();

// Rewrites one line on a terminal, and does nothing elsewhere. Printing clears it.
void show_progress(std::string_view line);
// True at most ten times a second.
bool progress_is_due();

}  // namespace listcheck::detail
