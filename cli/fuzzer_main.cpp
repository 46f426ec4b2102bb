#include "cli/fuzzer.hpp"

// See listcheck_entry in CMakeLists.txt.
extern "C" int __wrap_main(int argc, char** argv) {
  return listcheck::detail::run_fuzzer_program(argc, argv);
}
