// See globals_begin.cpp.
#include <cstdint>

extern "C" {
std::uint64_t listcheck_data_end = 1;
std::uint64_t listcheck_bss_end = 0;
}
