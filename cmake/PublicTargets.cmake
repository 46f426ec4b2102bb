# listcheck::listcheck is what users link: the public headers, and the library behind them.
add_library(listcheck_library INTERFACE)
add_library(listcheck::listcheck ALIAS listcheck_library)
target_include_directories(listcheck_library INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_compile_features(listcheck_library INTERFACE cxx_std_20)
listcheck_detail_use_flags(listcheck_library INTERFACE Library)
target_link_libraries(listcheck_library INTERFACE listcheck_api)

# The rest serves listcheck_add. CMake links a library before what it depends on, and after the libraries that a
# program names itself, so the end marker falls between the user's libraries and ours.
add_library(listcheck_globals_end STATIC ${CMAKE_CURRENT_LIST_DIR}/markers/globals_end.cpp)
set_target_properties(listcheck_globals_end PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_link_libraries(listcheck_globals_end INTERFACE listcheck_main listcheck_library)

add_library(listcheck_checker INTERFACE)
add_library(listcheck::detail_checker ALIAS listcheck_checker)
target_link_libraries(listcheck_checker INTERFACE listcheck_globals_end)
