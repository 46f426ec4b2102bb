listcheck_room(props LINK listcheck_models)
# Linked only where a program asks for it. Its functions are called before any sanitizer has started.
set_source_files_properties(native/write_hooks.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
  COMPILE_OPTIONS "-O2;-fno-sanitize=all")
