#include "cli/output/console.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>

#include "support/clock.hpp"
#include "support/text.hpp"

namespace listcheck::detail {
namespace {

constexpr double kProgressSeconds = 0.1;

bool has_output = false;
bool has_progress_line = false;
double last_progress = 0;

bool takes_escapes(int stream) {
  const char* no_colour = std::getenv("NO_COLOR");
  const char* terminal = std::getenv("TERM");
  return ::isatty(stream) != 0 && (no_colour == nullptr || *no_colour == '\0') &&
         (terminal == nullptr || std::string_view(terminal) != "dumb");
}

void put(std::FILE* stream, std::string_view text) {
  std::fwrite(text.data(), 1, text.size(), stream);
  std::fflush(stream);
}

void clear_progress() {
  if (has_progress_line) put(stderr, "\r\x1b[K");
  has_progress_line = false;
}

}  // namespace

void print(std::string_view text) {
  clear_progress();
  put(stdout, text);
  has_output = true;
}

bool has_printed() { return has_output; }

void print_error(std::string_view message) {
  clear_progress();
  put(stderr, indented(message, ""));
}

bool output_takes_colour() { return takes_escapes(STDOUT_FILENO); }

bool shows_progress() {
  static const bool shows = takes_escapes(STDERR_FILENO);
  return shows;
}

bool progress_is_due() { return shows_progress() && now() - last_progress >= kProgressSeconds; }

void show_progress(std::string_view line) {
  if (!shows_progress()) return;
  // A line that wrapped could not be rewritten.
  winsize window{};
  const std::size_t columns =
      ::ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col > 1 ? window.ws_col : 80;
  put(stderr, "\r" + printable(line).substr(0, columns - 1) + "\x1b[K");
  has_progress_line = true;
  last_progress = now();
}

}  // namespace listcheck::detail
