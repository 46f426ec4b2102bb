# Each *_test.py drives the built programs as a user would. One with a line that begins
# "# Not under sanitizers" runs in the plain build alone.

# Debian's own Python is the one that sees Debian's Python packages.
find_program(LISTCHECK_PYTHON python3 HINTS /usr/bin REQUIRED)

file(GLOB scripts CONFIGURE_DEPENDS *_test.py)
foreach(script IN LISTS scripts)
  file(STRINGS ${script} is_plain_only REGEX "^# Not under sanitizers")
  if(is_plain_only AND LISTCHECK_SANITIZE)
    continue()
  endif()
  cmake_path(GET script STEM name)
  add_test(NAME cli.${name} COMMAND ${LISTCHECK_PYTHON} -B -m unittest -v ${name}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(cli.${name} PROPERTIES TIMEOUT 1200 ENVIRONMENT LISTCHECK_BUILD=${PROJECT_BINARY_DIR}
    SKIP_REGULAR_EXPRESSION "Ran 0 tests in [0-9.]+s\n\nOK \\(skipped")
endforeach()
