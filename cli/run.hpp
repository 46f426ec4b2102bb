#pragma once

namespace listcheck::detail {

// The whole program, over whichever subjects are in the catalog. Gives the exit status.
int run_program(int argc, char** argv);

}  // namespace listcheck::detail
