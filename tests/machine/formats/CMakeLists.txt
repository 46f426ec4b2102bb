listcheck_tests(formats listcheck_machine)
target_compile_definitions(formats_tests PRIVATE SYMBOL_SAMPLES="${PROJECT_SOURCE_DIR}/tests/readers/seeds/symbols")
