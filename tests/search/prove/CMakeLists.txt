# For tests/cli/prove_native_test.py. It is built as a user's program is, with its globals and sanitizers.
listcheck_add(prove_subjects subjects.cpp NO_FUZZER NO_TEST)
target_compile_options(prove_subjects PRIVATE -O0)
