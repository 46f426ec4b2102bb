// See globals_begin.cpp.
#include <cstdint>

extern "C" {
// A link that lacks the other marker fails on this name.
extern const char listcheck_link_globals_begin_first;
const char* listcheck_begin_marker() { return &listcheck_link_globals_begin_first; }

std::uint64_t listcheck_data_end = 1;
std::uint64_t listcheck_bss_end = 0;

thread_local std::uint64_t listcheck_tdata_end = 1;
thread_local std::uint64_t listcheck_tbss_end = 0;
std::uint64_t* listcheck_thread_end(bool is_bss) {
  return is_bss ? &listcheck_tbss_end : &listcheck_tdata_end;
}
}

asm(".comm listcheck_common_end, 8, 8");
