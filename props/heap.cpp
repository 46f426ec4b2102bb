#include "props/heap.hpp"

#include <dlfcn.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <string>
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

std::vector<Mapping> writable_mappings() {
  std::vector<Mapping> mappings;
  std::ifstream lines("/proc/self/maps");
  // "start-end rw-p ..."
  for (std::string line; std::getline(lines, line);) {
    char* rest = line.data();
    const Mapping mapping{std::strtoull(rest, &rest, 16), std::strtoull(rest + 1, &rest, 16),
                          line.ends_with("[heap]")};
    if (std::string_view(rest).starts_with(" rw")) mappings.push_back(mapping);
  }
  return mappings;
}

bool HeapFinder::look_up(std::uint64_t word) {
  const bool is_sanitized = __asan_locate_address != nullptr;
  const std::uint64_t lowest = is_sanitized ? kLowestSanitizedHeap : reinterpret_cast<std::uintptr_t>(&end);
  const auto stack = reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0));
  if (word <= lowest || word - (stack - kStackReach) < 2 * kStackReach || !is_mapped(word)) return false;

  void* const address = reinterpret_cast<void*>(word);
  if (Dl_info object{}; ::dladdr(address, &object) != 0) return false;
  if (!is_sanitized) return true;
  // ASan maps so much that plain numbers often name a page: of its shadow, or one that it has only reserved.
  const std::string_view kind = __asan_locate_address(address, nullptr, 0, nullptr, nullptr);
  if (kind == "heap" || kind.find("shadow") != std::string_view::npos) return kind == "heap";
  const std::vector<Mapping> mappings = writable_mappings();
  return std::any_of(mappings.begin(), mappings.end(),
                     [&](const Mapping& mapping) { return mapping.start <= word && word < mapping.end; });
}

}  // namespace listcheck::detail
