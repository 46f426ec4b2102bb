#include "props/heap.hpp"

#include <dlfcn.h>
#include <sys/mman.h>
#include <unistd.h>

#include <string_view>

extern "C" {
extern char end;  // of the program's own data, from the linker
const char* __asan_locate_address(void* address, char* name, std::size_t name_size, void** region,
                                  std::size_t* region_size) __attribute__((weak));
}

namespace listcheck::detail {
namespace {

// ASan's allocator lies above this on every 64-bit Linux.
constexpr std::uint64_t kLowestSanitizedHeap = std::uint64_t{1} << 36;
constexpr std::uint64_t kStackReach = 8 << 20;

bool is_mapped(std::uint64_t address) {
  static const auto page = static_cast<std::uint64_t>(::sysconf(_SC_PAGESIZE));
  unsigned char is_resident = 0;
  return ::mincore(reinterpret_cast<void*>(address / page * page), 1, &is_resident) == 0;
}

}  // namespace

bool HeapFinder::look_up(std::uint64_t word) {
  const bool is_sanitized = __asan_locate_address != nullptr;
  const std::uint64_t lowest = is_sanitized ? kLowestSanitizedHeap : reinterpret_cast<std::uintptr_t>(&end);
  const auto stack = reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0));
  if (word <= lowest || word - (stack - kStackReach) < 2 * kStackReach || !is_mapped(word)) return false;

  void* const address = reinterpret_cast<void*>(word);
  if (Dl_info object{}; ::dladdr(address, &object) != 0) return false;
  // ASan maps so much that plain numbers often name a page.
  return !is_sanitized ||
         std::string_view(__asan_locate_address(address, nullptr, 0, nullptr, nullptr)) == "heap";
}

}  // namespace listcheck::detail
