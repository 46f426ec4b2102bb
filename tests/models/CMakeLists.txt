# UBSan needs the type information of Subject, which props/ defines.
listcheck_tests(models listcheck_models listcheck_props)
