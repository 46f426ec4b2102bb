# listcheck's own commands over the planted faults, as a user would build them.
listcheck_add(planted_listcheck subjects.cpp nodeless_subjects.cpp NO_FUZZER NO_TEST)
target_include_directories(planted_listcheck PRIVATE ${PROJECT_SOURCE_DIR})
