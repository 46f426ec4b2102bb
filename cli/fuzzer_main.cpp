#include "cli/fuzzer.hpp"

int main(int argc, char** argv) { return listcheck::detail::run_fuzzer_program(argc, argv); }
