# For tests/cli/golden_test.py.
listcheck_add(golden_subjects subjects.cpp NO_SANITIZERS NO_FUZZER NO_TEST)
target_compile_options(golden_subjects PRIVATE -O0)
