# Fits listcheck_add's programs into the project that calls it. Some of this must happen outside a function, or
# after the project's own later lines, and so is put off until the end of a folder.

# The adapter is C++ even in a project of C, and a project of C++ would pass over .c files in silence.
macro(listcheck_detail_enable_languages)
  if(NOT CMAKE_CXX_COMPILER_LOADED)
    listcheck_detail_pair_compiler(CXX CXX "${CMAKE_C_COMPILER}" clang clang++)
    enable_language(CXX)
  endif()
  if(NOT CMAKE_C_COMPILER_LOADED AND "${ARGN};" MATCHES "[.]c;")
    listcheck_detail_pair_compiler(C CC "${CMAKE_CXX_COMPILER}" clang++ clang)
    enable_language(C)
  endif()
endmacro()

# Left to itself, CMake would put gcc beside clang++, and the fuzzer would see nothing of the C.
function(listcheck_detail_pair_compiler language environment other from to)
  cmake_path(GET other FILENAME name)
  string(REPLACE ${from} ${to} paired "${name}")
  cmake_path(REPLACE_FILENAME other "${paired}")
  if(NOT paired STREQUAL name AND EXISTS "${other}" AND NOT CMAKE_${language}_COMPILER AND NOT DEFINED ENV{${environment}})
    set(CMAKE_${language}_COMPILER "${other}" CACHE FILEPATH "The ${language} compiler")
  endif()
endfunction()

# CTest finds a test only if testing is on in its folder and in every one above.
function(listcheck_detail_enable_testing)
  set(folder "${CMAKE_CURRENT_SOURCE_DIR}")
  while(folder)
    cmake_language(DEFER DIRECTORY "${folder}" CALL listcheck_detail_enable_testing_here)
    get_directory_property(folder DIRECTORY "${folder}" PARENT_DIRECTORY)
  endwhile()
endfunction()

macro(listcheck_detail_enable_testing_here)
  # Testing takes the target name "test" for itself.
  if(NOT TARGET test AND (BUILD_TESTING OR NOT DEFINED BUILD_TESTING))
    enable_testing()
  endif()
endmacro()

# Links `library` after all that the project links to `program`, directly or not. The globals that are reset before
# each trace are those that the linker meets before it.
function(listcheck_detail_link_last program library)
  # Either would let the compiler reorder globals across files.
  set_target_properties(${program} PROPERTIES UNITY_BUILD OFF INTERPROCEDURAL_OPTIMIZATION OFF)
  foreach(type IN LISTS CMAKE_BUILD_TYPE CMAKE_CONFIGURATION_TYPES)
    string(TOUPPER "${type}" type)
    set_target_properties(${program} PROPERTIES INTERPROCEDURAL_OPTIMIZATION_${type} OFF)
  endforeach()
  cmake_language(EVAL CODE "cmake_language(DEFER CALL listcheck_detail_link_now [[${program}]] [[${library}]])")
endfunction()

function(listcheck_detail_link_now program library)
  get_property(linked TARGET ${program} PROPERTY LINK_LIBRARIES)
  foreach(other IN LISTS linked)
    listcheck_detail_warn_if_never_reset(${program} "${other}")
  endforeach()
  listcheck_detail_use_flags(${program} PRIVATE Overrides)
  # target_link_libraries would clash with a call of the project's own that has no PRIVATE.
  set_property(TARGET ${program} APPEND PROPERTY LINK_LIBRARIES ${library})
endfunction()

function(listcheck_detail_warn_if_never_reset program library)
  if(NOT TARGET "${library}")
    return()
  endif()
  string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
  foreach(name TYPE IMPORTED INTERPROCEDURAL_OPTIMIZATION INTERPROCEDURAL_OPTIMIZATION_${build_type})
    get_target_property(its_${name} ${library} ${name})
  endforeach()
  if(its_IMPORTED OR its_TYPE STREQUAL "SHARED_LIBRARY"
      OR NOT (its_INTERPROCEDURAL_OPTIMIZATION OR its_INTERPROCEDURAL_OPTIMIZATION_${build_type}))
    return()
  endif()
  message(WARNING "listcheck_add(${program}): ${library} is built with link-time optimisation, so its globals are not "
    "reset before each trace. Name its sources in listcheck_add instead, or reset them in the adapter's init().")
  # So that `prove` refuses. One name is enough.
  get_property(definitions TARGET ${program} PROPERTY COMPILE_DEFINITIONS)
  if(NOT definitions MATCHES LISTCHECK_DETAIL_REORDERED_LIBRARY)
    target_compile_definitions(${program} PRIVATE LISTCHECK_DETAIL_REORDERED_LIBRARY="${library}")
  endif()
endfunction()
