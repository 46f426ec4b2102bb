listcheck_tests(report listcheck_api)
