cmake_minimum_required(VERSION 3.21)
project(listcheck VERSION 0.1.0 LANGUAGES CXX
  DESCRIPTION "Checks hand-written lists, pools and hash tables against a model")

option(LISTCHECK_TESTS "Build the tests and examples, and offer the benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(LISTCHECK_INSTALL "Offer installing and packaging" ${PROJECT_IS_TOP_LEVEL})
option(LISTCHECK_SANITIZE "Build listcheck itself under ASan and UBSan" OFF)
option(LISTCHECK_WERROR "Treat warnings as errors" OFF)

include(cmake/Flags.cmake)
include(cmake/Rooms.cmake)

find_package(Boost 1.74 REQUIRED)
find_package(fmt REQUIRED)

add_subdirectory(support)
add_subdirectory(models)
add_subdirectory(props)
add_subdirectory(search)
add_subdirectory(report)
add_subdirectory(api)
add_subdirectory(fuzz)
add_subdirectory(machine)
add_subdirectory(impls)
add_subdirectory(cli)

include(cmake/PublicTargets.cmake)
include(cmake/ListcheckAdd.cmake)
include(cmake/BundledFuzzers.cmake)

if(LISTCHECK_INSTALL AND NOT LISTCHECK_SANITIZE)
  include(cmake/Install.cmake)
  include(cmake/PkgConfig.cmake)
  add_subdirectory(packaging)
endif()

if(LISTCHECK_TESTS)
  enable_language(C)
  enable_testing()
  add_subdirectory(examples)
  add_subdirectory(tests)
  add_subdirectory(bench EXCLUDE_FROM_ALL)
endif()
