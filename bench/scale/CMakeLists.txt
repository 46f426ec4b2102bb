# listcheck's own commands, over pools of several sizes.
add_executable(sized_listcheck subjects.cpp)
target_link_libraries(sized_listcheck PRIVATE listcheck_main)
target_compile_options(sized_listcheck PRIVATE -fno-finite-loops)
listcheck_own_code(sized_listcheck)
