# The manual page and the completions are written from the program's own tables of commands and flags.
add_executable(listcheck_describe describe.cpp completions.cpp manual_page.cpp)
target_link_libraries(listcheck_describe PRIVATE listcheck_cli)
target_compile_definitions(listcheck_describe PRIVATE LISTCHECK_VERSION="${PROJECT_VERSION}")
listcheck_own_code(listcheck_describe)

set(here ${CMAKE_CURRENT_BINARY_DIR})
set(described ${here}/listcheck.1 ${here}/listcheck.bash ${here}/listcheck.zsh ${here}/listcheck.fish)
add_custom_command(OUTPUT ${described} COMMAND listcheck_describe ${here} DEPENDS listcheck_describe VERBATIM)
add_custom_target(listcheck_described ALL DEPENDS ${described})

install(FILES ${here}/listcheck.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${here}/listcheck.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME listcheck)
install(FILES ${here}/listcheck.fish DESTINATION ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d)
install(FILES ${here}/listcheck.zsh DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/site-functions RENAME _listcheck)

if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()

set(CPACK_GENERATOR TGZ)
find_program(LISTCHECK_SHLIBDEPS dpkg-shlibdeps)
if(LISTCHECK_SHLIBDEPS)
  list(APPEND CPACK_GENERATOR DEB)
endif()
set(CPACK_PACKAGE_CONTACT "The listcheck authors")
set(CPACK_PACKAGE_VENDOR "The listcheck authors")
set(CPACK_PACKAGE_FILE_NAME listcheck-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_DESCRIPTION "listcheck runs a list, pool or hash table beside a reference model, and answers
with a minimal sequence of operations that breaks it. It checks C and C++,
and programs for the 6502, the Z80 and the Game Boy.")
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_SOURCE_DIR}/debian_layout.cmake)
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# What the archives link against. dpkg-shlibdeps adds what the program needs.
set(CPACK_DEBIAN_PACKAGE_DEPENDS
  "libfmt-dev (>= ${fmt_major}), libfmt-dev (<< ${fmt_next_major}), librapidcheck-dev, libtomlplusplus-dev")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "cmake (>= 3.21), make | ninja-build, pkg-config, clang, libclang-rt-dev")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS libgtest-dev)
include(CPack)
