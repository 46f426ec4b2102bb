find_package(rapidcheck REQUIRED)

listcheck_room(search LINK listcheck_props rapidcheck COLD "^confirm/")
# A vector load of two words that were just stored apart stalls for longer than it saves.
set_source_files_properties(random_step.cpp PROPERTIES COMPILE_OPTIONS -fno-tree-slp-vectorize)
# Its many copies of the checked step take minutes to compile with sanitizers. props/ has the one copy that gets them.
set_property(SOURCE random_step.cpp APPEND PROPERTY COMPILE_OPTIONS -fno-sanitize=all)
