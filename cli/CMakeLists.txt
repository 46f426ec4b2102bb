find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

listcheck_room(cli LINK listcheck_search listcheck_machine EXCEPT "^main.cpp")
target_link_libraries(listcheck_cli PRIVATE $<BUILD_INTERFACE:CLI11::CLI11>
  $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
set_source_files_properties(command_line.cpp PROPERTIES COMPILE_OPTIONS -O1)
set_source_files_properties(run.cpp PROPERTIES COMPILE_DEFINITIONS LISTCHECK_VERSION="${PROJECT_VERSION}")

add_library(listcheck_main STATIC main.cpp)
set_target_properties(listcheck_main PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_link_libraries(listcheck_main PUBLIC listcheck_cli)
listcheck_own_code(listcheck_main)

add_executable(listcheck main.cpp)
target_link_libraries(listcheck PRIVATE listcheck_impls listcheck_cli)
set_target_properties(listcheck PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
listcheck_own_code(listcheck)
if(NOT PROJECT_IS_TOP_LEVEL)
  set_target_properties(listcheck PROPERTIES EXCLUDE_FROM_ALL ON)
endif()
