include(${PROJECT_SOURCE_DIR}/cmake/Assemble.cmake)
if(NOT LISTCHECK_ASSEMBLES_6502 OR NOT LISTCHECK_ASSEMBLES_Z80)
  return()
endif()

# Larger than the bundled small builds, so that a proof takes long enough to time.
function(bench_subject structure cpu capacity)
  set(name bench/${structure}-${cpu}-${capacity})
  listcheck_assembled(NAME ${name} CPU ${cpu} SOURCE ../../impls/${structure}/${cpu}.s
    DESCRIPTOR ../../impls/${structure}/${cpu}.toml DEFINES CAPACITY=${capacity} ${ARGN})
  set(folder ${PROJECT_BINARY_DIR}/impls/assembled/${name})
  target_sources(bench_prove PRIVATE ${folder}/subject.toml ${folder}/image.$<IF:$<STREQUAL:${cpu},z80>,hex,prg>)
endfunction()

add_executable(bench_prove bench_prove.cpp)
bench_subject(stack-alloc 6502 6)
bench_subject(soa-roots 6502 6 LISTS=2)
bench_subject(free-used z80 7)
bench_subject(free-used z80 10)
target_link_libraries(bench_prove PRIVATE listcheck_impls listcheck_search fmt::fmt)
target_compile_definitions(bench_prove PRIVATE LISTCHECK_SUBJECTS="${PROJECT_BINARY_DIR}/impls/assembled/bench")
listcheck_own_code(bench_prove)
