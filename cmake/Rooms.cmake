# How listcheck's own code is compiled. Each top-level folder, or room, is one static library.
include(${CMAKE_CURRENT_LIST_DIR}/Batches.cmake)

set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_STANDARD 20)
# Whatever an enclosing project prefers: private names clash between folders, and the globals must stay in link order.
set(CMAKE_UNITY_BUILD OFF)
set(CMAKE_INTERPROCEDURAL_OPTIMIZATION OFF)
# Games often turn these off for a whole tree.
string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
get_directory_property(inherited_options COMPILE_OPTIONS)
if("${inherited_options} ${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${build_type}}" MATCHES "-fno-(rtti|exceptions)")
  add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-frtti;-fexceptions>")
endif()

if(PROJECT_IS_TOP_LEVEL)
  find_program(LISTCHECK_CCACHE ccache)
  if(LISTCHECK_CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
    # With a base folder, every checkout on a machine shares one cache.
    # The sloppiness is what ccache asks for to cache a file that uses a precompiled header.
    set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR}
      CCACHE_SLOPPINESS=pch_defines,time_macros ${LISTCHECK_CCACHE})
  endif()
endif()

function(listcheck_own_code target)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wshadow -Wno-missing-field-initializers
    $<$<BOOL:${LISTCHECK_WERROR}>:-Werror>)
  if(LISTCHECK_SANITIZE)
    target_compile_options(${target} PRIVATE -O1 -gline-tables-only -UNDEBUG
      -fsanitize=address,undefined -fno-sanitize-recover=all)
    target_compile_definitions(${target} PRIVATE LISTCHECK_DETAIL_CHECK_GLUE)
    target_link_options(${target} PUBLIC -fsanitize=address,undefined)
  else()
    # Also inside a user's debug build: the search is only useful at speed.
    target_compile_options(${target} PRIVATE -O2)
  endif()
endfunction()

# listcheck_room(NAME [LINK libraries...] [EXCEPT regex] [COLD regex]): listcheck_NAME, from every .cpp below this
# folder. COLD files run once for a command, so the presets save time on optimising them.
function(listcheck_room name)
  cmake_parse_arguments(PARSE_ARGV 1 room "" "EXCEPT;COLD" "LINK")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
  if(room_EXCEPT)
    list(FILTER sources EXCLUDE REGEX "${room_EXCEPT}")
  endif()
  add_library(listcheck_${name} STATIC ${sources})
  set_target_properties(listcheck_${name} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_compile_options(listcheck_${name} PRIVATE -fno-semantic-interposition)
  target_link_libraries(listcheck_${name} PUBLIC ${room_LINK})
  listcheck_own_code(listcheck_${name})
  if(room_COLD)
    list(FILTER sources INCLUDE REGEX "${room_COLD}")
    if(LISTCHECK_SANITIZE)
      set_source_files_properties(${sources} PROPERTIES COMPILE_OPTIONS -O0)
    elseif(LISTCHECK_BATCH AND CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
      set_source_files_properties(${sources} PROPERTIES COMPILE_OPTIONS -Oz)
    endif()
  endif()
  if(LISTCHECK_BATCH)
    # After the folder's own lines, which may give a file flags of its own.
    cmake_language(EVAL CODE "cmake_language(DEFER CALL listcheck_batch listcheck_${name})")
  endif()
endfunction()
