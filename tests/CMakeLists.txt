find_package(GTest REQUIRED)
include(GoogleTest)

# GoogleTest's header is half the cost of most test files. A precompiled header suits one level of optimisation.
function(listcheck_precompile_headers target level)
  set(headers test_headers${level})
  if(NOT TARGET ${headers})
    file(CONFIGURE OUTPUT ${headers}.cpp CONTENT "")
    add_library(${headers} OBJECT ${CMAKE_CURRENT_BINARY_DIR}/${headers}.cpp)
    target_link_libraries(${headers} PRIVATE GTest::gtest)
    listcheck_own_code(${headers})
    target_precompile_headers(${headers} PRIVATE
      <gtest/gtest.h> <algorithm> <filesystem> <functional> <optional> <random> <span>)
    # ccache needs this option under Clang, and the next under g++.
    target_compile_options(${headers} PRIVATE ${level} "$<$<CXX_COMPILER_ID:Clang>:SHELL:-Xclang -fno-pch-timestamp>")
  endif()
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fpch-preprocess>)
  target_precompile_headers(${target} REUSE_FROM ${headers})
endfunction()

# listcheck_tests(NAME libraries... [OPTIMISED]): the program NAME_tests, from every .cpp in this folder.
function(listcheck_tests name)
  cmake_parse_arguments(PARSE_ARGV 1 arg OPTIMISED "" "")
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_executable(${name}_tests ${sources})
  target_link_libraries(${name}_tests PRIVATE ${arg_UNPARSED_ARGUMENTS} GTest::gtest_main)
  listcheck_own_code(${name}_tests)
  # Optimising GoogleTest's macros triples the build time and gains nothing.
  set(level -O0)
  if(arg_OPTIMISED)
    set(level -O1)
  endif()
  target_compile_options(${name}_tests PRIVATE ${level})
  if(LISTCHECK_BATCH)
    listcheck_precompile_headers(${name}_tests ${level})
  endif()
  gtest_discover_tests(${name}_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 PROPERTIES TIMEOUT 600)
endfunction()

file(GLOB_RECURSE suites CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */CMakeLists.txt)
# A folder named "projects" holds stand-alone projects that a test builds.
list(FILTER suites EXCLUDE REGEX "^CMakeLists.txt|/projects/")
foreach(suite IN LISTS suites)
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
