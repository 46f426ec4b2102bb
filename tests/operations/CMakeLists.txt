# For tests/cli/operations_test.py. The queues are a program of their own, since only they need a fuzzer.
if(LISTCHECK_SANITIZE)
  return()
endif()

listcheck_add(operation_subjects built_ins.cpp effects.cpp pools.cpp starts.cpp when_full.cpp fault.c
  NO_SANITIZERS NO_FUZZER NO_TEST)
target_compile_options(operation_subjects PRIVATE -O0)

listcheck_add(check_queues queues_subject.cpp queue.c fault.c NO_SANITIZERS NO_TEST)
target_compile_options(check_queues PRIVATE -O0)
