#include "props/globals.hpp"

#include <algorithm>
#include <set>
#include <vector>

#include "props/heap.hpp"
#include "props/user_data.hpp"

extern "C" {
void __asan_unpoison_memory_region(const volatile void* start, std::size_t size) __attribute__((weak));
void __asan_get_shadow_mapping(std::size_t* scale, std::size_t* offset) __attribute__((weak));
}

namespace listcheck::detail {
namespace {

using Unaligned [[gnu::aligned(1), gnu::may_alias]] = std::uint64_t;

struct Restorable {
  std::span<std::uint8_t> bytes;
  std::vector<std::uint8_t> initial;  // empty until the first trace
};

bool points_into_heap(std::span<const std::uint8_t> bytes) {
  std::vector<std::uint64_t> words(bytes.size() / sizeof(std::uint64_t));
  copy_bytes_unchecked(bytes.first(words.size() * sizeof(std::uint64_t)),
                       reinterpret_cast<std::uint8_t*>(words.data()));
  HeapFinder heap;
  return std::any_of(words.begin(), words.end(), [&](std::uint64_t word) { return heap.holds(word); });
}

// A library is put back whole or not at all. One that owns memory from the start could not be, and one of the
// system's is likely to have state elsewhere too.
std::vector<Restorable> find_restorables() {
  const UserData data = find_user_data();
  std::set<std::string> left_alone;
  for (const auto& [bytes, library] : data.regions) {
    if (library.starts_with("/usr/lib") || library.starts_with("/lib/") || library.starts_with("/lib64/") ||
        (!library.empty() && points_into_heap(bytes)))
      left_alone.insert(library);
  }
  std::vector<Restorable> found;
  for (const Variables& variables : data.regions) {
    if (!left_alone.contains(variables.library)) found.push_back({variables.bytes});
  }
  return found;
}

std::vector<Restorable>& restorables() {
  static std::vector<Restorable> all = find_restorables();
  return all;
}

// Comparing first leaves untouched pages shared.
__attribute__((no_sanitize("address"))) void put_back(Restorable& region) {
  const std::uint8_t* source = region.initial.data();
  volatile std::uint8_t* target = region.bytes.data();
  const std::size_t size = region.bytes.size();
  std::size_t i = 0;
  for (; i + sizeof(Unaligned) <= size; i += sizeof(Unaligned)) {
    const std::uint64_t word = *reinterpret_cast<const Unaligned*>(source + i);
    auto* place = reinterpret_cast<volatile Unaligned*>(target + i);
    if (*place != word) *place = word;
  }
  for (; i < size; ++i) target[i] = source[i];
}

}  // namespace

void find_user_globals() { restorables(); }

void restore_user_globals() {
  for (Restorable& region : restorables()) {
    if (region.initial.empty()) {
      region.initial.resize(region.bytes.size());
      copy_bytes_unchecked(region.bytes, region.initial.data());
    } else {
      put_back(region);
    }
  }
}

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
