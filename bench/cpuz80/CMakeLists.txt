find_library(LISTCHECK_Z80EX z80ex REQUIRED)
add_executable(bench_z80 bench_z80.cpp)
target_link_libraries(bench_z80 PRIVATE listcheck_support ${LISTCHECK_Z80EX})
listcheck_own_code(bench_z80)
