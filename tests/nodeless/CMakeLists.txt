# For tests/cli/nodeless_test.py. The allocator poisons its arena, so it is a program with ASan.
if(LISTCHECK_SANITIZE)
  return()
endif()

set(fault ../operations/fault.c)
listcheck_add(value_subjects sequences.cpp tables.cpp ${fault} NO_SANITIZERS NO_FUZZER NO_TEST)
target_compile_options(value_subjects PRIVATE -O0)

listcheck_add(arena_subjects allocators.cpp ${fault} NO_TEST)
target_compile_options(arena_subjects PRIVATE -O1)
