# Every flag that a user's checker is built with. listcheck_add and the pkg-config files both take them from here.

# Sets these lists for one part of a checker:
#   compile        for C and C++
#   cxx            for C++ alone
#   link
#   clang_compile  what Clang gets after `compile`, and no other compiler does
#   clang_link     the same, after `link`
macro(listcheck_detail_flags part)
  foreach(kind compile cxx link clang_compile clang_link)
    set(${kind} "")
  endforeach()
  if("${part}" STREQUAL "Library")
    # Or the compiler may delete the endless walk that a broken list causes.
    set(compile -fno-finite-loops)
  elseif("${part}" STREQUAL "Entry")
    # A plain main would lose to one among the user's sources or libraries, and that one's exit status would pass
    # for a verdict.
    set(link -Wl,--wrap=main)
  elseif("${part}" STREQUAL "Checker")
    # The subject's own assertions are checks too.
    set(compile -g -UNDEBUG)
  elseif("${part}" STREQUAL "Sanitizers")
    set(compile -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
    set(link -fsanitize=address,undefined)
  elseif("${part}" STREQUAL "Writes")
    # See props/native/write_log.hpp. Only with ASan, which turns every copy of a struct into a call.
    set(clang_compile -fsanitize-coverage=edge,trace-stores,inline-bool-flag,pc-table)
    set(clang_link __asan_memcpy __asan_memmove __asan_memset __sanitizer_cov_pcs_init)
    list(TRANSFORM clang_link PREPEND -Wl,--wrap=)
    list(APPEND clang_link -Wl,--undefined=__wrap___sanitizer_cov_pcs_init)
  elseif("${part}" STREQUAL "Overrides")
    # These follow the project's own flags. Link-time optimisation would reorder globals across files.
    set(compile -fno-lto)
    # Commands ask a subject what it can do with dynamic_cast. The project's libraries may still lack RTTI, and
    # UBSan would then call their objects invalid.
    set(cxx -frtti -fno-sanitize=vptr)
  elseif("${part}" STREQUAL "Libfuzzer")
    # `libfuzzer` is the caller's: the path of the runtime.
    set(link -Wl,--undefined=LLVMFuzzerRunDriver "${libfuzzer}" -pthread)
  elseif("${part}" STREQUAL "Coverage")
    # `ignorelist` is the caller's: the path of a copy of ignorelist.txt.
    set(clang_compile -fsanitize=fuzzer-no-link -fno-sanitize-coverage=stack-depth,indirect-calls
      "-fsanitize-coverage-ignorelist=${ignorelist}")
    # See fuzz/engine/native_coverage.cpp.
    set(clang_link cmp1 cmp2 cmp4 cmp8 const_cmp1 const_cmp2 const_cmp4 const_cmp8 switch)
    list(TRANSFORM clang_link PREPEND -Wl,--wrap=__sanitizer_cov_trace_)
  else()
    message(FATAL_ERROR "A checker has no part '${part}'")
  endif()
endmacro()

function(listcheck_detail_use_flags target scope part)
  listcheck_detail_flags(${part})
  set(is_clang "$<OR:$<COMPILE_LANG_AND_ID:C,Clang>,$<COMPILE_LANG_AND_ID:CXX,Clang>>")
  target_compile_options(${target} ${scope}
    "$<$<COMPILE_LANGUAGE:C,CXX>:${compile}>" "$<${is_clang}:${clang_compile}>" "$<$<COMPILE_LANGUAGE:CXX>:${cxx}>")
  target_link_options(${target} ${scope} ${link} "$<$<CXX_COMPILER_ID:Clang>:${clang_link}>")
endfunction()
