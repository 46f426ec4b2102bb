// What instrumented code calls. Only the part Writes of cmake/Flags.cmake links this file.
#include "props/native/write_log.hpp"

using listcheck::detail::write_log;

#define LISTCHECK_STORE_HOOK(size) \
  void __sanitizer_cov_store##size(const void* place) { write_log.note(place, size); }

#define LISTCHECK_BLOCK_HOOK(name, From)                                            \
  void* __real_##name(void* to, From from, std::size_t size) __attribute__((weak)); \
  void* __wrap_##name(void* to, From from, std::size_t size) {                      \
    write_log.note(to, size);                                                       \
    return __real_##name(to, from, size);                                           \
  }

extern "C" {

LISTCHECK_STORE_HOOK(1)
LISTCHECK_STORE_HOOK(2)
LISTCHECK_STORE_HOOK(4)
LISTCHECK_STORE_HOOK(8)
LISTCHECK_STORE_HOOK(16)

LISTCHECK_BLOCK_HOOK(__asan_memcpy, const void*)
LISTCHECK_BLOCK_HOOK(__asan_memmove, const void*)
LISTCHECK_BLOCK_HOOK(__asan_memset, int)

// A shared library that is instrumented too calls these before the program does.
void __sanitizer_cov_bool_flag_init(std::uint8_t* first, std::uint8_t* end) {
  write_log.edges = {first, end};
}
// libFuzzer would take the table for its own.
void __wrap___sanitizer_cov_pcs_init(const std::uintptr_t* first, const std::uintptr_t* end) {
  write_log.edge_table = {first, end};
}
}
