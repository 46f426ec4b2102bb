#include "cli/run.hpp"

#include <csignal>
#include <cstdio>
#include <span>

#include "cli/command_line.hpp"
#include "cli/output/console.hpp"
#include "report/json.hpp"
#include "support/errors.hpp"
#include "support/streams.hpp"

// A leak check at exit would only look at the parent, where no subject ever ran.
extern "C" __attribute__((weak)) int __lsan_is_turned_off() { return 1; }

namespace listcheck::detail {
namespace {

// Read apart from the rest of the command line, which may be what is wrong.
bool asks_for_json(std::span<char*> words) {
  for (const std::string_view word : words) {
    if (word == "--") break;
    if (word == "--json") return true;
  }
  return false;
}

Exit run_command(int argc, char** argv) {
  const auto give_up = [&](std::string_view message, Exit status) {
    print_error(message);
    if (asks_for_json({argv, argv + argc}) && !has_printed()) print(json_error(message));
    return status;
  };
  try {
    const Invocation invocation = parse_command_line(argc, argv, LISTCHECK_VERSION);
    if (invocation.command != nullptr) return invocation.command->run(invocation.options);
    print(invocation.text);
    return Exit::held;
  } catch (const InputError& error) {
    return give_up(error.what(), Exit::bad_input);
  } catch (const std::bad_alloc&) {
    return give_up("listcheck ran out of memory", Exit::broke_down);
  } catch (const std::exception& error) {
    return give_up(error.what(), Exit::broke_down);
  }
}

}  // namespace

int run_program(int argc, char** argv) {
  // A file size limit should be an error that names the file, not a silent death.
  std::signal(SIGXFSZ, SIG_IGN);
  // When the reader has gone, the failures must still be saved and the reports written.
  std::signal(SIGPIPE, SIG_IGN);
  reserve_closed_streams();
  const Exit status = run_command(argc, argv);
  if (std::fflush(stdout) == 0 && std::ferror(stdout) == 0) return static_cast<int>(status);
  print_error("cannot write to standard output");
  return static_cast<int>(status == Exit::bad_input ? status : Exit::broke_down);
}

}  // namespace listcheck::detail
