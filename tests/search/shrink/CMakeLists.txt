# For tests/cli/shrink_test.py. Of the sanitizers it needs only ASan's allocator, which holds on to freed memory.
if(LISTCHECK_SANITIZE)
  return()
endif()

listcheck_add(shrink_subjects subjects.cpp NO_SANITIZERS NO_FUZZER NO_TEST)
target_compile_options(shrink_subjects PRIVATE -O2)
target_link_options(shrink_subjects PRIVATE -fsanitize=address)
