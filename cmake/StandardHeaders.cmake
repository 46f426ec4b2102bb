# The standard headers, precompiled for the batches. CMake's own way holds absolute paths, which checkouts cannot
# share in ccache. This one knows only the presets' flags, so only they turn it on.
set(standard_headers algorithm array atomic bit cstring deque filesystem functional map memory numeric optional set
  span string string_view tuple unordered_map utility variant vector)

# Clang wants one for each of these.
function(listcheck_precompile_standard_headers level)
  set(flags -std=c++20 -fPIC -fno-semantic-interposition ${level})
  if(LISTCHECK_SANITIZE)
    list(APPEND flags -fsanitize=address,undefined)
  endif()
  list(TRANSFORM standard_headers PREPEND "-include" OUTPUT_VARIABLE includes)
  set(output ${CMAKE_BINARY_DIR}/listcheck-batches/standard${level}.pch)
  # From the root and through standard output, or it would hold the name of its folder.
  add_custom_command(OUTPUT ${output} DEPFILE ${output}.d WORKING_DIRECTORY / VERBATIM
    COMMAND ${CMAKE_CXX_COMPILER} ${flags} ${includes} -fpch-instantiate-templates -Xclang -fno-pch-timestamp
      -MD -MF ${output}.d -MT ${output} -x c++-header /dev/null -o - > ${output})
  add_custom_target(listcheck_standard_headers${level} DEPENDS ${output})
endfunction()

function(listcheck_use_standard_headers target batch)
  get_property(options SOURCE ${batch} PROPERTY COMPILE_OPTIONS)
  if(NOT LISTCHECK_PRECOMPILE OR NOT CMAKE_CXX_COMPILER_ID STREQUAL "Clang" OR "${options}" MATCHES "sanitize")
    return()
  endif()
  set(level -O2)
  if("${options}" MATCHES "-O[z0]")
    set(level ${CMAKE_MATCH_0})
  endif()
  if(NOT TARGET listcheck_standard_headers${level})
    listcheck_precompile_standard_headers(${level})
  endif()
  set(header ${CMAKE_BINARY_DIR}/listcheck-batches/standard${level}.pch)
  add_dependencies(${target} listcheck_standard_headers${level})
  set_property(SOURCE ${batch} APPEND PROPERTY COMPILE_OPTIONS -include-pch ${header})
  set_property(SOURCE ${batch} PROPERTY OBJECT_DEPENDS ${header})
endfunction()
