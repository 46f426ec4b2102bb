find_package(GTest REQUIRED)
include(GoogleTest)

# listcheck_tests(NAME libraries...): the program NAME_tests, from every .cpp in this folder.
function(listcheck_tests name)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_executable(${name}_tests ${sources})
  target_link_libraries(${name}_tests PRIVATE ${ARGN} GTest::gtest_main)
  listcheck_own_code(${name}_tests)
  # Optimising GoogleTest's macros triples the build time and gains nothing.
  target_compile_options(${name}_tests PRIVATE -O0)
  gtest_discover_tests(${name}_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 PROPERTIES TIMEOUT 600)
endfunction()

file(GLOB_RECURSE suites CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */CMakeLists.txt)
# A folder named "projects" holds stand-alone projects that a test builds.
list(FILTER suites EXCLUDE REGEX "^CMakeLists.txt|/projects/")
foreach(suite IN LISTS suites)
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
