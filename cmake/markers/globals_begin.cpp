// listcheck_add links this first and globals_end.cpp after the user's code and libraries. The linker keeps
// that order, so the user's globals lie between the two, and every trace can start from their initial state.
#include <cstdint>

extern "C" {
extern std::uint64_t listcheck_data_end;

std::uint64_t listcheck_data_begin = 1;
std::uint64_t listcheck_bss_begin = 0;
extern const char listcheck_link_globals_begin_first = 0;
// Draws the other marker out of its archive.
extern std::uint64_t* const listcheck_end_marker = &listcheck_data_end;

thread_local std::uint64_t listcheck_tdata_begin = 1;
thread_local std::uint64_t listcheck_tbss_begin = 0;
std::uint64_t* listcheck_thread_begin(bool is_bss) {
  return is_bss ? &listcheck_tbss_begin : &listcheck_tdata_begin;
}

#ifdef LISTCHECK_DETAIL_REORDERED_LIBRARY
extern const char listcheck_reordered_library[] = LISTCHECK_DETAIL_REORDERED_LIBRARY;
#endif
}

// For C that is compiled with -fcommon.
asm(".comm listcheck_common_begin, 8, 8");
