#include "props/globals.hpp"

extern "C" {
extern std::uint64_t listcheck_data_begin __attribute__((weak));
extern std::uint64_t listcheck_data_end __attribute__((weak));
extern std::uint64_t listcheck_bss_begin __attribute__((weak));
extern std::uint64_t listcheck_bss_end __attribute__((weak));
void __asan_unpoison_memory_region(const volatile void* start, std::size_t size) __attribute__((weak));
void __asan_get_shadow_mapping(std::size_t* scale, std::size_t* offset) __attribute__((weak));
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

__attribute__((no_sanitize("address"))) void copy_bytes_unchecked(std::span<const std::uint8_t> from,
                                                                  std::uint8_t* to) {
  using Unaligned [[gnu::aligned(1), gnu::may_alias]] = std::uint64_t;
  const volatile std::uint8_t* source = from.data();
  const std::size_t size = from.size();
  std::size_t i = 0;
  for (; i + sizeof(Unaligned) <= size; i += sizeof(Unaligned))
    *reinterpret_cast<volatile Unaligned*>(to + i) = *reinterpret_cast<const volatile Unaligned*>(source + i);
  for (; i < size; ++i) to[i] = source[i];
}

bool has_address_sanitizer() { return __asan_unpoison_memory_region != nullptr; }

void unpoison(void* start, std::size_t size) {
  if (has_address_sanitizer()) __asan_unpoison_memory_region(start, size);
}

std::span<std::uint8_t> poison_marks_of(std::span<std::uint8_t> bytes) {
  if (!has_address_sanitizer()) return {};
  std::size_t scale = 0, offset = 0;
  __asan_get_shadow_mapping(&scale, &offset);
  const auto start = reinterpret_cast<std::uintptr_t>(bytes.data());
  return {reinterpret_cast<std::uint8_t*>((start >> scale) + offset), ((bytes.size() - 1) >> scale) + 1};
}

}  // namespace listcheck::detail
