# A user's checker, for tests/cli/fuzz_test.py. It only builds if what follows listcheck_add reaches its fuzzer.
listcheck_add(check_piles piles_subject.cpp NO_TEST NO_SANITIZERS)
add_library(pile_hoard STATIC hoard.c)
target_sources(check_piles PRIVATE pile.c)
target_link_libraries(check_piles PRIVATE pile_hoard)
target_include_directories(check_piles PRIVATE include)
target_compile_definitions(check_piles PRIVATE PILE_CAPACITY=127)
