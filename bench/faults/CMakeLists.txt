# listcheck's own commands, over the planted faults.
add_executable(planted_listcheck subjects.cpp nodeless_subjects.cpp)
target_link_libraries(planted_listcheck PRIVATE listcheck_main)
target_compile_options(planted_listcheck PRIVATE -fno-finite-loops)
listcheck_own_code(planted_listcheck)
