// The fuzzer: a program's twin, NAME-fuzzer, whose native subjects report their coverage.
#pragma once

#include "cli/options.hpp"

namespace listcheck::detail {

// Its main. It is a plain libFuzzer program, unless its twin has handed over to it.
int run_fuzzer_program(int argc, char** argv);

// Replaces this process with the fuzzer, on the same command line. Throws InputError when there is none.
[[noreturn]] void hand_over_to_fuzzer(const Options& options);

// The paths of the two programs, whichever of them this is.
std::vector<std::string> checker_and_fuzzer();

}  // namespace listcheck::detail
