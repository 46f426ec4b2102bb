#include "cli/run.hpp"

#include <csignal>
#include <cstdio>

#include "cli/command_line.hpp"
#include "cli/report/console.hpp"
#include "support/errors.hpp"

// A leak check at exit would only look at the parent, where no subject ever ran.
extern "C" __attribute__((weak)) int __lsan_is_turned_off() { return 1; }

namespace listcheck::detail {
namespace {

Exit run_command(int argc, char** argv) {
  try {
    const Invocation invocation = parse_command_line(argc, argv, LISTCHECK_VERSION);
    if (invocation.command != nullptr) return invocation.command->run(invocation.options);
    print(invocation.text);
    return Exit::held;
  } catch (const InputError& error) {
    print_error(error.what());
    return Exit::bad_input;
  } catch (const std::bad_alloc&) {
    print_error("listcheck ran out of memory");
  } catch (const std::exception& error) {
    print_error(error.what());
  }
  return Exit::broke_down;
}

}  // namespace

int run_program(int argc, char** argv) {
  // A file size limit should be an error that names the file, not a silent death.
  std::signal(SIGXFSZ, SIG_IGN);
  const Exit status = run_command(argc, argv);
  if (std::fflush(stdout) == 0 && std::ferror(stdout) == 0) return static_cast<int>(status);
  print_error("cannot write to standard output");
  return static_cast<int>(Exit::broke_down);
}

}  // namespace listcheck::detail
