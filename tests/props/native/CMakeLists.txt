listcheck_tests(native listcheck_search)
if(LISTCHECK_SANITIZE OR NOT CMAKE_CXX_COMPILER_ID MATCHES Clang)
  return()
endif()

# The same subjects twice: with all their code instrumented, and beside a library that is not.
add_library(stray_library STATIC subjects/poke.c)
listcheck_add(stray_subjects subjects/strays.cpp subjects/poke.c NO_FUZZER NO_TEST)
listcheck_add(stray_subjects_with_library subjects/strays.cpp NO_FUZZER NO_TEST)
target_link_libraries(stray_subjects_with_library PRIVATE stray_library)
foreach(target stray_subjects stray_subjects_with_library)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR})
  target_compile_options(${target} PRIVATE -O1)
endforeach()
