listcheck_tests(search listcheck_api)
# The subjects here run millions of operations.
target_compile_options(search_tests PRIVATE -O1)
