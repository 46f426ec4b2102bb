find_package(ZLIB REQUIRED)
listcheck_tests(cpu6502 listcheck_machine ZLIB::ZLIB)

find_program(LISTCHECK_SIM65 sim65)
find_program(LISTCHECK_CL65 cl65)
target_compile_definitions(cpu6502_tests PRIVATE
  LISTCHECK_SIM65="$<$<BOOL:${LISTCHECK_SIM65}>:${LISTCHECK_SIM65}>"
  LISTCHECK_CL65="$<$<BOOL:${LISTCHECK_CL65}>:${LISTCHECK_CL65}>")
