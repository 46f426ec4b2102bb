# What `cmake --install` puts where. packaging/ adds the manual page and the completions, and makes the packages.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/listcheck)

install(TARGETS listcheck)
if(TARGET listcheck-fuzzer)
  install(TARGETS listcheck-fuzzer)
endif()
install(DIRECTORY fuzz/recipes DESTINATION ${CMAKE_INSTALL_DOCDIR}/fuzz USE_SOURCE_PERMISSIONS)
install(DIRECTORY include/listcheck TYPE INCLUDE)
install(DIRECTORY docs examples impls TYPE DOC)
install(FILES README.md LICENSE TYPE DOC)
install(FILES LICENSE TYPE DOC RENAME copyright)

function(listcheck_own_libraries answer target)
  get_property(linked TARGET ${target} PROPERTY INTERFACE_LINK_LIBRARIES)
  string(REGEX MATCHALL "listcheck_[a-z_]+" ours "${linked}")
  set(${answer} ${ours} PARENT_SCOPE)
endfunction()

# Installs `target` and every library of ours that it links. Users see them as listcheck::detail_NAME.
function(listcheck_export target)
  get_target_property(name ${target} EXPORT_NAME)
  if(name)
    return()
  endif()
  string(REPLACE "listcheck_" "detail_" name ${target})
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
  install(TARGETS ${target} EXPORT listcheck ARCHIVE DESTINATION ${CMAKE_INSTALL_LIBDIR}/listcheck)
  listcheck_own_libraries(ours ${target})
  foreach(library IN LISTS ours)
    listcheck_export(${library})
  endforeach()
endfunction()

listcheck_export(listcheck_checker)
listcheck_export(listcheck_fuzzer_main)
set_target_properties(listcheck_library PROPERTIES EXPORT_NAME listcheck)
target_include_directories(listcheck_library INTERFACE $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
install(EXPORT listcheck NAMESPACE listcheck:: FILE listcheckTargets.cmake DESTINATION ${package_folder})

string(REGEX MATCH "^[0-9]+" fmt_major "${fmt_VERSION}")
math(EXPR fmt_next_major "${fmt_major} + 1")
configure_file(cmake/listcheckConfig.cmake.in listcheckConfig.cmake @ONLY)
write_basic_package_version_file(listcheckConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES cmake/ListcheckAdd.cmake cmake/ListcheckFuzzer.cmake cmake/HostProject.cmake
  cmake/Flags.cmake cmake/ignorelist.txt
  ${PROJECT_BINARY_DIR}/listcheckConfig.cmake
  ${PROJECT_BINARY_DIR}/listcheckConfigVersion.cmake DESTINATION ${package_folder})
install(DIRECTORY cmake/markers DESTINATION ${package_folder} PATTERN globals_end.cpp EXCLUDE)
