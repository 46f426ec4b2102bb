#include "props/native/sanitizer.hpp"

extern "C" {
void __asan_unpoison_memory_region(const volatile void* start, std::size_t size) __attribute__((weak));
void* __asan_region_is_poisoned(void* start, std::size_t size) __attribute__((weak));
void __asan_get_shadow_mapping(std::size_t* scale, std::size_t* offset) __attribute__((weak));
}

namespace listcheck::detail {

// Volatile keeps this from becoming memcpy, which ASan intercepts.
__attribute__((no_sanitize("address"))) void copy_bytes_unchecked(std::span<const std::uint8_t> from,
                                                                  std::uint8_t* to) {
  const volatile std::uint8_t* source = from.data();
  const std::size_t size = from.size();
  std::size_t i = 0;
  for (; i + sizeof(Unaligned) <= size; i += sizeof(Unaligned))
    *reinterpret_cast<volatile Unaligned*>(to + i) = *reinterpret_cast<const volatile Unaligned*>(source + i);
  for (; i < size; ++i) to[i] = source[i];
}

__attribute__((no_sanitize("address"))) std::size_t same_bytes_unchecked(std::span<const std::uint8_t> one,
                                                                         const std::uint8_t* other) {
  const auto are_same_at =
      [ first = one.data(), other ](std::size_t i) __attribute__((no_sanitize("address"))) {
    return *reinterpret_cast<const Unaligned*>(first + i) == *reinterpret_cast<const Unaligned*>(other + i);
  };
  const std::size_t size = one.size();
  std::size_t i = 0;
  while (i + sizeof(Unaligned) <= size && are_same_at(i)) i += sizeof(Unaligned);
  // The last word may overlap the one before.
  if (size >= sizeof(Unaligned) && i + sizeof(Unaligned) > size && are_same_at(size - sizeof(Unaligned)))
    return size;
  while (i < size && one.data()[i] == other[i]) ++i;
  return i;
}

bool has_address_sanitizer() { return __asan_unpoison_memory_region != nullptr; }

bool is_poisoned(void* start, std::size_t size) {
  return has_address_sanitizer() && __asan_region_is_poisoned(start, size) != nullptr;
}

void unpoison(void* start, std::size_t size) {
  if (has_address_sanitizer()) __asan_unpoison_memory_region(start, size);
}

std::span<std::uint8_t> poison_marks_of(std::span<std::uint8_t> bytes) {
  if (!has_address_sanitizer()) return {};
  std::size_t scale = 0, offset = 0;
  __asan_get_shadow_mapping(&scale, &offset);
  const auto start = reinterpret_cast<std::uintptr_t>(bytes.data());
  return {reinterpret_cast<std::uint8_t*>((start >> scale) + offset),
          ((start + bytes.size() - 1) >> scale) - (start >> scale) + 1};
}

}  // namespace listcheck::detail
