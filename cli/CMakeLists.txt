find_package(CLI11 REQUIRED)

listcheck_room(cli LINK listcheck_fuzz listcheck_machine EXCEPT "main.cpp$" COLD .)
target_link_libraries(listcheck_cli PRIVATE $<BUILD_INTERFACE:CLI11::CLI11>)
set_source_files_properties(run.cpp PROPERTIES COMPILE_DEFINITIONS LISTCHECK_VERSION="${PROJECT_VERSION}")
if(NOT LISTCHECK_SANITIZE)
  set_source_files_properties(command_line.cpp PROPERTIES COMPILE_OPTIONS -O1)
endif()

# Where a program starts, in place of main.
function(listcheck_entry name)
  add_library(listcheck_${name} STATIC ${name}.cpp)
  set_target_properties(listcheck_${name} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  listcheck_detail_use_flags(listcheck_${name} INTERFACE Entry)
  listcheck_own_code(listcheck_${name})
endfunction()

listcheck_entry(main)
target_link_libraries(listcheck_main PUBLIC listcheck_cli)

# It names no library, so that a fuzzer is linked in the same order as its checker.
listcheck_entry(fuzzer_main)
add_library(listcheck::detail_fuzzer_main ALIAS listcheck_fuzzer_main)

add_executable(listcheck)
target_link_libraries(listcheck PRIVATE listcheck_impls listcheck_main)
set_target_properties(listcheck PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
listcheck_own_code(listcheck)
if(NOT PROJECT_IS_TOP_LEVEL)
  set_target_properties(listcheck PROPERTIES EXCLUDE_FROM_ALL ON)
endif()
