find_program(LISTCHECK_SIM65 sim65)
find_program(LISTCHECK_CL65 cl65)
if(NOT LISTCHECK_SIM65 OR NOT LISTCHECK_CL65)
  return()
endif()

foreach(program walk sieve multiply)
  add_custom_command(OUTPUT ${program}.bin
    COMMAND ${LISTCHECK_CL65} -t none -c -o ${program}.o ${CMAKE_CURRENT_SOURCE_DIR}/${program}.s
    COMMAND ${LISTCHECK_CL65} -t none --start-addr 0x200 -o ${program}.bin ${program}.o
    DEPENDS ${program}.s rounds.inc VERBATIM)
  list(APPEND programs ${program}.bin)
endforeach()

add_executable(bench_6502 bench_6502.cpp ${programs})
target_link_libraries(bench_6502 PRIVATE listcheck_machine fmt::fmt)
target_compile_definitions(bench_6502 PRIVATE
  LISTCHECK_SIM65="${LISTCHECK_SIM65}" LISTCHECK_PROGRAMS="${CMAKE_CURRENT_BINARY_DIR}")
listcheck_own_code(bench_6502)
