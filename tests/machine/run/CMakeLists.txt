listcheck_tests(run listcheck_machine listcheck_api listcheck_assembled)
target_compile_definitions(run_tests PRIVATE WALK_THROUGH="${CMAKE_CURRENT_SOURCE_DIR}/walk-through.trace")
