#include "props/globals.hpp"

extern "C" {
extern std::uint64_t listcheck_data_begin __attribute__((weak));
extern std::uint64_t listcheck_data_end __attribute__((weak));
extern std::uint64_t listcheck_bss_begin __attribute__((weak));
extern std::uint64_t listcheck_bss_end __attribute__((weak));
void __asan_unpoison_memory_region(const volatile void* start, std::size_t size) __attribute__((weak));
}

namespace listcheck::detail {

std::vector<std::span<std::uint64_t>> user_globals() {
  std::vector<std::span<std::uint64_t>> regions;
  const auto add = [&](std::uint64_t* begin, std::uint64_t* end) {
    const auto from = reinterpret_cast<std::uintptr_t>(begin);
    const auto to = reinterpret_cast<std::uintptr_t>(end);
    if (from != 0 && from < to) regions.emplace_back(begin, (to - from) / sizeof *begin);
  };
  add(&listcheck_data_begin, &listcheck_data_end);
  add(&listcheck_bss_begin, &listcheck_bss_end);
  return regions;
}

void restore_user_globals() {
  static const std::vector<std::span<std::uint64_t>> regions = user_globals();
  static std::vector<std::vector<std::uint64_t>> initial;
  for (std::size_t i = 0; i < regions.size(); ++i) {
    if (i == initial.size()) copy_unchecked(regions[i], initial.emplace_back(regions[i].size()).data());
    copy_unchecked(initial[i], regions[i].data());
  }
}

// Volatile keeps this from becoming memcpy, which ASan intercepts. Comparing first leaves untouched pages
// shared.
__attribute__((no_sanitize("address"))) void copy_unchecked(std::span<const std::uint64_t> from,
                                                            std::uint64_t* to) {
  const volatile std::uint64_t* source = from.data();
  volatile std::uint64_t* target = to;
  for (std::size_t i = 0, count = from.size(); i < count; ++i) {
    const std::uint64_t word = source[i];
    if (target[i] != word) target[i] = word;
  }
}

bool has_address_sanitizer() { return __asan_unpoison_memory_region != nullptr; }

void unpoison(void* start, std::size_t size) {
  if (has_address_sanitizer()) __asan_unpoison_memory_region(start, size);
}

}  // namespace listcheck::detail
