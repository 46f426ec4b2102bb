# Fuzzing needs libFuzzer's runtime in the program. Native subjects also need a second build of themselves that
# reports its coverage: the program NAME-fuzzer, which `NAME fuzz` hands over to. docs/fuzzing.md is the manual.

# Sets LISTCHECK_LIBFUZZER. The runtime is an ordinary archive, so a program that g++ builds can link it too.
function(listcheck_detail_find_libfuzzer)
  set(folders "")
  if(CMAKE_CXX_COMPILER_ID MATCHES Clang)
    execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-resource-dir
      OUTPUT_VARIABLE folders OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  else()
    file(GLOB folders /usr/lib/llvm-*/lib/clang/* /usr/lib/clang/* /usr/lib64/clang/*)
  endif()
  set(patterns "")
  foreach(folder IN LISTS folders)
    list(APPEND patterns ${folder}/lib/linux/libclang_rt.fuzzer_no_main-${CMAKE_SYSTEM_PROCESSOR}.a
      ${folder}/lib/${CMAKE_SYSTEM_PROCESSOR}-*/libclang_rt.fuzzer_no_main.a)
  endforeach()
  file(GLOB archives ${patterns})
  if(archives)
    list(GET archives -1 archive)
    set(LISTCHECK_LIBFUZZER ${archive} CACHE FILEPATH "libFuzzer's runtime without main, or OFF")
  else()
    message(STATUS "libFuzzer's runtime (libclang-rt-dev) was not found: listcheck's fuzz command will not run")
  endif()
endfunction()

function(listcheck_detail_link_libfuzzer target)
  if(NOT DEFINED LISTCHECK_LIBFUZZER)
    listcheck_detail_find_libfuzzer()
  endif()
  # As an option it comes before every object, so its data is not taken for the subject's globals.
  if(LISTCHECK_LIBFUZZER)
    set(libfuzzer ${LISTCHECK_LIBFUZZER})
    listcheck_detail_use_flags(${target} PRIVATE Libfuzzer)
  endif()
endfunction()

# After listcheck_detail_link_libfuzzer.
function(listcheck_detail_can_instrument answer)
  if(LISTCHECK_LIBFUZZER AND CMAKE_CXX_COMPILER_ID MATCHES Clang)
    set(${answer} TRUE PARENT_SCOPE)
  else()
    set(${answer} FALSE PARENT_SCOPE)
  endif()
endfunction()

# The target's code reports its edges and comparisons.
function(listcheck_detail_instrument target)
  set(original ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/ignorelist.txt)
  # Neither the build tool nor ccache looks inside the list, so its name says what it holds.
  file(SHA1 ${original} digest)
  set(ignorelist ${CMAKE_BINARY_DIR}/CMakeFiles/listcheck-harness-${digest}.txt)
  configure_file(${original} ${ignorelist} COPYONLY)
  listcheck_detail_use_flags(${target} PRIVATE Coverage)
endfunction()

# Gives NAME-fuzzer whatever the project has given NAME by the end of its configuration.
function(listcheck_detail_mirror name)
  set(fuzzer ${name}-fuzzer)
  set(properties SOURCES INCLUDE_DIRECTORIES COMPILE_DEFINITIONS COMPILE_OPTIONS
    COMPILE_FLAGS COMPILE_FEATURES PRECOMPILE_HEADERS LINK_OPTIONS LINK_FLAGS LINK_DIRECTORIES LINK_DEPENDS
    C_STANDARD C_EXTENSIONS CXX_STANDARD CXX_EXTENSIONS POSITION_INDEPENDENT_CODE ENABLE_EXPORTS
    BUILD_RPATH INSTALL_RPATH RUNTIME_OUTPUT_DIRECTORY EXCLUDE_FROM_ALL UNITY_BUILD INTERPROCEDURAL_OPTIMIZATION)
  foreach(configuration IN LISTS CMAKE_CONFIGURATION_TYPES CMAKE_BUILD_TYPE)
    string(TOUPPER ${configuration} suffix)
    list(APPEND properties RUNTIME_OUTPUT_DIRECTORY_${suffix} INTERPROCEDURAL_OPTIMIZATION_${suffix})
  endforeach()
  foreach(property IN LISTS properties)
    get_property(is_set TARGET ${name} PROPERTY ${property} SET)
    if(is_set)
      get_property(value TARGET ${name} PROPERTY ${property})
      set_property(TARGET ${fuzzer} PROPERTY ${property} "${value}")
    endif()
  endforeach()
  get_property(libraries TARGET ${name} PROPERTY LINK_LIBRARIES)
  set_property(TARGET ${fuzzer} APPEND PROPERTY LINK_LIBRARIES "${libraries}")
  get_property(output_name TARGET ${name} PROPERTY OUTPUT_NAME)
  if(output_name)
    set_property(TARGET ${fuzzer} PROPERTY OUTPUT_NAME ${output_name}-fuzzer)
  endif()
  get_property(dependencies TARGET ${name} PROPERTY MANUALLY_ADDED_DEPENDENCIES)
  if(dependencies)
    add_dependencies(${fuzzer} ${dependencies})
  endif()
  listcheck_detail_instrument(${fuzzer})
  # So that the checker never hands over to an older build of its subjects.
  add_dependencies(${name} ${fuzzer})
endfunction()

function(listcheck_detail_add_fuzzer name)
  listcheck_detail_can_instrument(can)
  if(can)
    add_executable(${name}-fuzzer)
    target_link_libraries(${name}-fuzzer PRIVATE listcheck::detail_fuzzer_main)
    cmake_language(EVAL CODE
      "cmake_language(DEFER DIRECTORY [==[${CMAKE_SOURCE_DIR}]==] CALL listcheck_detail_mirror [==[${name}]==])")
  endif()
endfunction()
