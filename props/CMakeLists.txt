listcheck_room(props LINK listcheck_models)
# A vector load of two fields that were just stored apart stalls for longer than it saves.
set_source_files_properties(checker_step.cpp PROPERTIES COMPILE_OPTIONS -fno-tree-slp-vectorize)
