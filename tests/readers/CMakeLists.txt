# A libFuzzer program, fuzz_NAME, for each NAME_fuzzer.cpp. None is built by default:
#
#   cmake --build build --target fuzz_image
#   mkdir -p build/found/image
#   build/tests/readers/fuzz_image -max_total_time=600 build/found/image tests/readers/seeds/image
if(NOT CMAKE_CXX_COMPILER_ID MATCHES Clang)
  return()
endif()
find_package(tomlplusplus REQUIRED)

# NAME_sources: what fuzz_NAME is compiled with, as patterns from the project's root.
set(image_sources machine/image/*.cpp support/text.cpp)
set(symbols_sources machine/symbols/*.cpp support/text.cpp support/nearest.cpp)
set(expression_sources machine/expression/*.cpp support/text.cpp)
set(descriptor_sources machine/descriptor/*.cpp machine/expression/*.cpp machine/image/*.cpp props/names.cpp
  ${symbols_sources})
set(trace_sources models/trace_*.cpp support/*.cpp)

file(GLOB fuzzers CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_fuzzer.cpp)
foreach(fuzzer IN LISTS fuzzers)
  string(REPLACE _fuzzer.cpp "" name ${fuzzer})
  list(TRANSFORM ${name}_sources PREPEND ${PROJECT_SOURCE_DIR}/)
  file(GLOB sources CONFIGURE_DEPENDS ${${name}_sources})
  add_executable(fuzz_${name} EXCLUDE_FROM_ALL ${fuzzer} ${sources})
  target_link_libraries(fuzz_${name} PRIVATE fmt::fmt)
  listcheck_own_code(fuzz_${name})
  target_compile_options(fuzz_${name} PRIVATE -O1 -gline-tables-only -UNDEBUG -D_GLIBCXX_ASSERTIONS
    -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer,address,undefined)
endforeach()
target_link_libraries(fuzz_descriptor PRIVATE tomlplusplus::tomlplusplus)
