# Each folder uses the public API alone. In a project of your own, begin with find_package(listcheck REQUIRED).
# No test fuzzes these, so only the first has its fuzzer built, and only once.
if(LISTCHECK_SANITIZE)
  set(LISTCHECK_LIBFUZZER OFF)
endif()
add_subdirectory(sprites)
set(LISTCHECK_LIBFUZZER OFF)
add_subdirectory(ring)
add_subdirectory(suite)
# These have sanitizers of their own in any build, so once is enough.
if(NOT LISTCHECK_SANITIZE)
  add_subdirectory(libraries)
  add_subdirectory(ready-list)
endif()
