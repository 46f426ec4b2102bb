# For tests/cli/conduct_test.py. They are built as a user's programs are.
if(LISTCHECK_SANITIZE)
  return()
endif()

add_library(conduct_library SHARED library.c)
listcheck_add(conduct_subjects subjects.cpp counters.c owners.cpp owners.c NO_TEST)
target_link_libraries(conduct_subjects PRIVATE conduct_library)
set_source_files_properties(counters.c PROPERTIES COMPILE_OPTIONS -fcommon)
set_source_files_properties(subjects.cpp owners.cpp PROPERTIES COMPILE_OPTIONS -O0)

listcheck_add(conduct_without_null owners.cpp owners.c NO_UBSAN null NO_FUZZER NO_TEST)
