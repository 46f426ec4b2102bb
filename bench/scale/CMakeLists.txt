# listcheck's own commands over pools of several sizes, as a user would build them.
listcheck_add(sized_listcheck subjects.cpp NO_FUZZER NO_TEST)
target_include_directories(sized_listcheck PRIVATE ${PROJECT_SOURCE_DIR})
