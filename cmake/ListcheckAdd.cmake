include(${CMAKE_CURRENT_LIST_DIR}/Flags.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/HostProject.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/ListcheckFuzzer.cmake)

# listcheck_add(NAME sources... [NO_SANITIZERS] [NO_UBSAN checks...] [NO_FUZZER] [NO_TEST] [CORPUS folder]
#               [TEST_ARGS args...])
#
# The program NAME has every command of listcheck, over the subjects that the sources declare. The CTest test NAME
# runs its `check`. With clang, NAME-fuzzer is built beside it. docs/native.md is the manual.
macro(listcheck_add)
  listcheck_detail_enable_languages(${ARGN})
  listcheck_detail_add(${ARGN})
endmacro()

function(listcheck_detail_ubsan_options options name empty_keywords)
  if("NO_UBSAN" IN_LIST empty_keywords)
    message(FATAL_ERROR "listcheck_add(${name}): NO_UBSAN needs the checks to turn off, such as null; undefined is all")
  endif()
  set(checks ${ARGN})
  foreach(check IN LISTS checks)
    if(NOT check MATCHES "^[a-z-]+$" OR check MATCHES "^(address|all)$")
      message(FATAL_ERROR "listcheck_add(${name}): '${check}', after NO_UBSAN, is no check of UBSan")
    endif()
  endforeach()
  # With optimisation, clang's check of an object's size reports a null pointer too.
  if("null" IN_LIST checks)
    list(APPEND checks object-size)
  endif()
  list(TRANSFORM checks REPLACE "(.+)" "$<$<COMPILE_LANGUAGE:C,CXX>:-fno-sanitize=\\1>")
  # Or the compiler may drop a path that dereferences null, where it should crash.
  if("null" IN_LIST ARGN OR "undefined" IN_LIST ARGN)
    list(APPEND checks "$<$<COMPILE_LANGUAGE:C,CXX>:-fno-delete-null-pointer-checks>")
  endif()
  set(${options} ${checks} PARENT_SCOPE)
endfunction()

function(listcheck_detail_add name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "NO_SANITIZERS;NO_FUZZER;NO_TEST" "CORPUS" "NO_UBSAN;TEST_ARGS")
  listcheck_detail_ubsan_options(without_checks ${name} "${arg_KEYWORDS_MISSING_VALUES}" ${arg_NO_UBSAN})
  if(NOT arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "listcheck_add(${name}) needs at least the source file of an adapter")
  endif()
  if(NOT arg_CORPUS)
    set(arg_CORPUS ${CMAKE_CURRENT_BINARY_DIR}/corpus)
  endif()
  get_filename_component(corpus ${arg_CORPUS} ABSOLUTE)

  add_executable(${name} ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/markers/globals_begin.cpp ${arg_UNPARSED_ARGUMENTS})
  listcheck_detail_link_last(${name} listcheck::detail_checker)
  listcheck_detail_use_flags(${name} PRIVATE Checker)
  # A build with no type would not be optimised at all.
  target_compile_options(${name} PRIVATE "$<$<COMPILE_LANGUAGE:C,CXX>:$<$<CONFIG:>:-O2>>")
  if(NOT arg_NO_SANITIZERS)
    listcheck_detail_use_flags(${name} PRIVATE Sanitizers)
    target_compile_options(${name} PRIVATE ${without_checks})
  endif()

  listcheck_detail_link_libfuzzer(${name})
  if(NOT arg_NO_FUZZER)
    listcheck_detail_add_fuzzer(${name})
  endif()
  if(NOT arg_NO_SANITIZERS)
    # After the fuzzer has been given the other flags. It has instrumentation of its own.
    cmake_language(EVAL CODE "cmake_language(DEFER DIRECTORY [==[${CMAKE_SOURCE_DIR}]==]
      CALL listcheck_detail_use_flags [==[${name}]==] PRIVATE Writes)")
  endif()

  if(NOT arg_NO_TEST)
    add_test(NAME ${name} COMMAND ${name} check --corpus ${corpus} ${arg_TEST_ARGS})
    listcheck_detail_enable_testing()
  endif()
endfunction()
