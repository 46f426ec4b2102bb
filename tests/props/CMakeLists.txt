# The subjects here run millions of operations.
listcheck_tests(props listcheck_api OPTIMISED)
