// listcheck_describe FOLDER: writes the manual page and the completions there.
#include "packaging/describe.hpp"

#include "cli/output/console.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"

int main(int argc, char** argv) {
  using namespace listcheck::detail;
  try {
    if (argc != 2) throw InputError("usage: listcheck_describe FOLDER");
    const std::string stem = std::string(argv[1]) + "/listcheck";
    save_atomically(stem + ".1", manual_page(LISTCHECK_VERSION));
    save_atomically(stem + ".bash", bash_completion());
    save_atomically(stem + ".zsh", zsh_completion());
    save_atomically(stem + ".fish", fish_completion());
    return 0;
  } catch (const std::exception& error) {
    print_error(error.what());
    return 1;
  }
}
