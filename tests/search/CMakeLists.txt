# The subjects here run millions of operations.
listcheck_tests(search listcheck_api OPTIMISED)
