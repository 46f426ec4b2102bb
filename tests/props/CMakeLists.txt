# The subjects here run millions of operations.
listcheck_tests(props listcheck_api OPTIMISED)
set_source_files_properties(node_copy_test.cpp PROPERTIES COMPILE_OPTIONS -O2)
target_compile_definitions(props_tests PRIVATE LISTCHECK_DETAIL_ALL_READERS)
