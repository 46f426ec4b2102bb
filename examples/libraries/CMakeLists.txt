# Libraries' containers, in one program. A library that is not installed is left out.
listcheck_add(check_libraries std_list_subject.cpp NO_FUZZER TEST_ARGS --cases 200 --jobs 1 --seed 1)
# Some 150 operations take longer to optimise than to check.
target_compile_options(check_libraries PRIVATE -O0)
target_sources(check_libraries PRIVATE std_deque_subject.cpp std_priority_queue_subject.cpp
  std_unordered_map_subject.cpp)

function(add_library_subject source header)
  string(MAKE_C_IDENTIFIER "FOLDER_OF_${header}" folder)
  find_path(${folder} ${header})
  if(${folder})
    target_sources(check_libraries PRIVATE ${source})
    target_include_directories(check_libraries SYSTEM PRIVATE ${${folder}})
  else()
    message(STATUS "<${header}> was not found: check_libraries leaves out ${source}")
  endif()
endfunction()

add_library_subject(boost_intrusive_subject.cpp boost/intrusive/list.hpp)
add_library_subject(boost_circular_buffer_subject.cpp boost/circular_buffer.hpp)
add_library_subject(stb_ds_subject.cpp stb/stb_ds.h)
add_library_subject(tailq_subject.cpp bsd/sys/queue.h)
add_library_subject(utlist_subject.cpp utlist.h)
add_library_subject(urcu_subject.cpp urcu/rculist.h)

find_package(PkgConfig QUIET)
if(PKG_CONFIG_FOUND)
  pkg_check_modules(GLIB QUIET IMPORTED_TARGET glib-2.0>=2.62)
endif()
if(GLIB_FOUND)
  target_sources(check_libraries PRIVATE gqueue_subject.cpp)
  target_link_libraries(check_libraries PRIVATE PkgConfig::GLIB)
else()
  message(STATUS "pkg-config found no GLib 2.62: check_libraries leaves out gqueue_subject.cpp")
endif()

# SDCC's allocator is Z80 code, so it has a descriptor, and listcheck itself checks it. The descriptor names its image
# from its own folder.
find_program(SDCC sdcc)
if(SDCC)
  configure_file(sdcc/heap.toml heap.toml COPYONLY)
  add_custom_command(OUTPUT heap.ihx heap.noi DEPENDS sdcc/heap.c
    COMMAND ${SDCC} -mz80 ${CMAKE_CURRENT_SOURCE_DIR}/sdcc/heap.c)
  add_custom_target(sdcc_heap ALL DEPENDS heap.ihx)
  # With this seed, realloc copies padding that lies beyond an old link of the free list.
  add_test(NAME check_libraries_sdcc COMMAND listcheck check heap.toml --cases 500 --jobs 1 --seed 148460467)
else()
  message(STATUS "sdcc was not found: its allocator is left out")
endif()
