# Assembles the bundled 8-bit subjects and embeds them, so that the installed program needs no assembler.
#
#   listcheck_assembled(NAME soa-roots/6502 CPU 6502 SOURCE 6502.s DESCRIPTOR 6502.toml SUMMARY "..."
#     [FAULTY] [DEFINES CAPACITY=127 ...] [DEPENDS included.inc ...] [CODE_AT 0x8000] [DATA_AT 0xC000])
#
# Paths are relative to the calling file. The subject lands in impls/assembled/NAME/ of the build folder, as
# subject.toml and the two files that its descriptor must name:
#
#   CPU               tools        image      symbols    CODE_AT  DATA_AT
#   6502, 65c02       ca65, ld65   image.prg  image.lbl  0x0800   0x2000 (BSS), with ZEROPAGE from 0x22
#   z80, z80n         GNU as, ld   image.hex  image.nm   0x8000   0xC000 (.bss)
#   sm83              GNU as, ld   image.hex  image.nm   0x4000   0xC000 (.bss)
#
# A constant reaches the symbol file when the source exports it: `.export CAPACITY`, `.global CAPACITY`.

option(LISTCHECK_ASSEMBLE "Assemble the bundled 8-bit subjects" ${PROJECT_IS_TOP_LEVEL})

if(LISTCHECK_ASSEMBLE)
  find_program(LISTCHECK_CA65 ca65)
  find_program(LISTCHECK_LD65 ld65)
  find_program(LISTCHECK_Z80_AS z80-unknown-coff-as)
  find_program(LISTCHECK_Z80_LD z80-unknown-coff-ld)
  find_program(LISTCHECK_Z80_NM z80-unknown-coff-nm)
  find_program(LISTCHECK_Z80_OBJCOPY z80-unknown-coff-objcopy)
  if(LISTCHECK_CA65 AND LISTCHECK_LD65)
    set(LISTCHECK_ASSEMBLES_6502 ON)
  else()
    message(STATUS "ca65 and ld65 (cc65) were not found: the 6502 and 65C02 subjects are left out")
  endif()
  if(LISTCHECK_Z80_AS AND LISTCHECK_Z80_LD AND LISTCHECK_Z80_NM AND LISTCHECK_Z80_OBJCOPY)
    set(LISTCHECK_ASSEMBLES_Z80 ON)
  else()
    message(STATUS "binutils-z80 was not found: the Z80, Z80N and SM83 subjects are left out")
  endif()
endif()

# The next two see the variables of listcheck_assembled, which calls them.

function(listcheck_assemble_with_ca65)
  set(parts ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/assemble)
  list(PREPEND arg_CODE_AT 0x0800)
  list(PREPEND arg_DATA_AT 0x2000)
  list(GET arg_CODE_AT -1 code_at)
  list(GET arg_DATA_AT -1 data_at)
  math(EXPR code_at ${code_at})
  math(EXPR data_at ${data_at})
  configure_file(${parts}/ld65.cfg.in ${work}/link.cfg @ONLY)
  list(TRANSFORM arg_DEFINES PREPEND -D)
  add_custom_command(OUTPUT ${folder}/image.prg ${folder}/image.lbl
    COMMAND ${LISTCHECK_CA65} -o ${work}/load_address.o ${parts}/load_address.s
    COMMAND ${LISTCHECK_CA65} -g --cpu ${arg_CPU} ${arg_DEFINES} -I ${here} -o ${work}/code.o ${arg_SOURCE}
    COMMAND ${LISTCHECK_LD65} -C ${work}/link.cfg -Ln ${folder}/image.lbl -o ${folder}/image.prg
      ${work}/load_address.o ${work}/code.o
    DEPENDS ${arg_SOURCE} ${arg_DEPENDS} ${work}/link.cfg ${parts}/load_address.s
    COMMENT "Assembling ${arg_NAME}" VERBATIM)
endfunction()

function(listcheck_assemble_with_binutils)
  if(arg_CPU STREQUAL "sm83")
    set(architecture gbz80)
    list(PREPEND arg_CODE_AT 0x4000)
  else()
    set(architecture ${arg_CPU})
    list(PREPEND arg_CODE_AT 0x8000)
  endif()
  list(PREPEND arg_DATA_AT 0xC000)
  list(GET arg_CODE_AT -1 code_at)
  list(GET arg_DATA_AT -1 data_at)
  configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/assemble/binutils.ld.in ${work}/link.ld @ONLY)
  list(TRANSFORM arg_DEFINES PREPEND --defsym=)
  add_custom_command(OUTPUT ${folder}/image.hex ${folder}/image.nm
    COMMAND ${LISTCHECK_Z80_AS} -march=${architecture} ${arg_DEFINES} -I ${here} -o ${work}/code.o ${arg_SOURCE}
    COMMAND ${LISTCHECK_Z80_LD} -T ${work}/link.ld -o ${work}/image.coff ${work}/code.o
    COMMAND ${LISTCHECK_Z80_OBJCOPY} -O ihex ${work}/image.coff ${folder}/image.hex
    COMMAND ${LISTCHECK_Z80_NM} -n ${work}/image.coff > ${folder}/image.nm
    DEPENDS ${arg_SOURCE} ${arg_DEPENDS} ${work}/link.ld
    COMMENT "Assembling ${arg_NAME}" VERBATIM)
endfunction()

function(listcheck_assembled)
  cmake_parse_arguments(PARSE_ARGV 0 arg FAULTY "NAME;CPU;SOURCE;DESCRIPTOR;SUMMARY;CODE_AT;DATA_AT"
    "DEFINES;DEPENDS")
  if(arg_UNPARSED_ARGUMENTS OR NOT arg_CPU MATCHES "^(6502|65c02|z80|z80n|sm83)$")
    message(FATAL_ERROR "listcheck_assembled(${arg_NAME}): an unknown CPU or argument")
  endif()
  set(here ${CMAKE_CURRENT_LIST_DIR})
  set(folder ${PROJECT_BINARY_DIR}/impls/assembled/${arg_NAME})
  set(work ${PROJECT_BINARY_DIR}/impls/assembling/${arg_NAME})
  foreach(paths arg_SOURCE arg_DESCRIPTOR arg_DEPENDS)
    list(TRANSFORM ${paths} PREPEND ${here}/)
  endforeach()

  if(arg_CPU MATCHES "^65" AND LISTCHECK_ASSEMBLES_6502)
    listcheck_assemble_with_ca65()
    set(files subject.toml image.prg image.lbl)
  elseif(NOT arg_CPU MATCHES "^65" AND LISTCHECK_ASSEMBLES_Z80)
    listcheck_assemble_with_binutils()
    set(files subject.toml image.hex image.nm)
  else()
    return()
  endif()
  file(MAKE_DIRECTORY ${folder})
  add_custom_command(OUTPUT ${folder}/subject.toml
    COMMAND ${CMAKE_COMMAND} -E copy ${arg_DESCRIPTOR} ${folder}/subject.toml
    DEPENDS ${arg_DESCRIPTOR} VERBATIM)

  set_property(GLOBAL APPEND_STRING PROPERTY LISTCHECK_EMBED_CALLS
    "embed([==[${arg_NAME}]==] [==[${arg_SUMMARY}]==] ${arg_FAULTY} [==[${folder}]==] ${files})\n")
  list(TRANSFORM files PREPEND ${folder}/)
  set_property(GLOBAL APPEND PROPERTY LISTCHECK_EMBED_FILES ${files})
endfunction()

# Generates `source`, which defines assembled_subjects() from every call of listcheck_assembled so far.
function(listcheck_embed_assembled source)
  get_property(calls GLOBAL PROPERTY LISTCHECK_EMBED_CALLS)
  get_property(files GLOBAL PROPERTY LISTCHECK_EMBED_FILES)
  set(manifest ${PROJECT_BINARY_DIR}/impls/assembling/manifest.cmake)
  file(CONFIGURE OUTPUT ${manifest} CONTENT "@calls@" @ONLY)
  set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/assemble/embed.cmake)
  add_custom_command(OUTPUT ${source}
    COMMAND ${CMAKE_COMMAND} -DMANIFEST=${manifest} -DSOURCE=${source} -P ${script}
    DEPENDS ${files} ${manifest} ${script}
    COMMENT "Embedding the assembled subjects" VERBATIM)
endfunction()
