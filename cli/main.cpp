#include "cli/run.hpp"

int main(int argc, char** argv) { return listcheck::detail::run_program(argc, argv); }
