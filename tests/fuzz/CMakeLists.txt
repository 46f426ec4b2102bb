listcheck_tests(fuzz listcheck_fuzz)
