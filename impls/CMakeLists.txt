# listcheck_assembled: the subjects that each structure's .cmake files name, embedded.
include(${PROJECT_SOURCE_DIR}/cmake/Assemble.cmake)

file(GLOB assembly_lists CONFIGURE_DEPENDS */*.cmake)
foreach(assembly_list IN LISTS assembly_lists)
  include(${assembly_list})
endforeach()

set(assembled_source ${PROJECT_BINARY_DIR}/impls/assembling/assembled.cpp)
listcheck_embed_assembled(${assembled_source})
add_library(listcheck_assembled STATIC ${assembled_source})
set_target_properties(listcheck_assembled PROPERTIES POSITION_INDEPENDENT_CODE ON)
listcheck_own_code(listcheck_assembled)

# listcheck_impls puts every bundled subject in the catalog. Nothing names its objects, so it cannot be an archive.
file(GLOB sources CONFIGURE_DEPENDS *.cpp */*.cpp)
add_library(listcheck_impls OBJECT ${sources})
target_link_libraries(listcheck_impls PUBLIC listcheck_assembled listcheck_machine)
target_compile_options(listcheck_impls PRIVATE -fno-finite-loops)
listcheck_own_code(listcheck_impls)
if(NOT PROJECT_IS_TOP_LEVEL)
  set_target_properties(listcheck_assembled listcheck_impls PROPERTIES EXCLUDE_FROM_ALL ON)
endif()
