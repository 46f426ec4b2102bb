listcheck_add(check_ready_list ready_list_subject.cpp ready_list.c NO_FUZZER TEST_ARGS --cases 200 --jobs 1 --seed 1)
# Quicker to build, for so short a check.
target_compile_options(check_ready_list PRIVATE -O0)
