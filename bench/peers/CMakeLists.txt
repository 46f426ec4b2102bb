find_package(rapidcheck REQUIRED)

add_library(bench_score STATIC score.cpp)
listcheck_own_code(bench_score)

# bench_NAME has listcheck_add's sanitizers, and bench_NAME_plain has none.
function(listcheck_peer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "LINK;FLAGS")
  foreach(target bench_${name} bench_${name}_plain)
    add_executable(${target} ${name}.cpp ../structs/jobs.c)
    target_link_libraries(${target} PRIVATE bench_score ${arg_LINK})
    target_compile_options(${target} PRIVATE -fno-finite-loops ${arg_FLAGS})
    target_link_options(${target} PRIVATE ${arg_FLAGS})
    listcheck_own_code(${target})
  endforeach()
  listcheck_detail_use_flags(bench_${name} PRIVATE Sanitizers)
endfunction()

listcheck_peer(loop)
listcheck_peer(rc_state LINK rapidcheck)
if(CMAKE_CXX_COMPILER_ID MATCHES "Clang")
  listcheck_peer(libfuzzer FLAGS -fsanitize=fuzzer)
endif()

# Each subject as a user would build it, in a program of its own.
foreach(structure soa-roots free-used stack-alloc hash ring first-fit)
  listcheck_add(checker_${structure} ${PROJECT_SOURCE_DIR}/impls/${structure}/native.cpp NO_FUZZER NO_TEST)
  target_include_directories(checker_${structure} PRIVATE ${PROJECT_SOURCE_DIR})
endforeach()
listcheck_add(checker_structs_plain ../structs/subject.cpp ../structs/jobs.c NO_SANITIZERS NO_FUZZER NO_TEST)

add_executable(bench_occupancy occupancy.cpp ../structs/subject.cpp ../structs/jobs.c)
target_link_libraries(bench_occupancy PRIVATE bench_score listcheck_impls listcheck_search)
listcheck_own_code(bench_occupancy)
