#include "cli/run.hpp"

// See listcheck_entry in CMakeLists.txt.
extern "C" int __wrap_main(int argc, char** argv) { return listcheck::detail::run_program(argc, argv); }
