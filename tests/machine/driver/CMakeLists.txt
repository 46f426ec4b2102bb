if(NOT LISTCHECK_CA65 OR NOT LISTCHECK_Z80_AS)
  return()
endif()

listcheck_tests(driver listcheck_machine listcheck_api listcheck_assembled)
target_compile_definitions(driver_tests PRIVATE CORPUS="${PROJECT_SOURCE_DIR}/corpus"
  ASSEMBLED="${PROJECT_BINARY_DIR}/impls/assembled")
