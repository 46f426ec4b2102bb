listcheck_tests(search listcheck_search)
# The subjects here run millions of operations.
target_compile_options(search_tests PRIVATE -O1)
