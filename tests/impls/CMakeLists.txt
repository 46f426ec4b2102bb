listcheck_tests(impls)
