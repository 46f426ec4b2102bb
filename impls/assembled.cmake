# listcheck_assembled: the subjects that each structure's .cmake files name, embedded.
include(${PROJECT_SOURCE_DIR}/cmake/Assemble.cmake)

file(GLOB assembly_lists CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/*/*.cmake)
foreach(assembly_list IN LISTS assembly_lists)
  include(${assembly_list})
endforeach()

set(assembled_source ${PROJECT_BINARY_DIR}/impls/assembling/assembled.cpp)
listcheck_embed_assembled(${assembled_source})
add_library(listcheck_assembled STATIC ${assembled_source})
set_target_properties(listcheck_assembled PROPERTIES POSITION_INDEPENDENT_CODE ON)
listcheck_own_code(listcheck_assembled)
