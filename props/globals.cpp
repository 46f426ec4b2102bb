#include "props/globals.hpp"

#include <algorithm>
#include <set>
#include <vector>

#include "props/heap.hpp"
#include "props/native/sanitizer.hpp"
#include "props/user_data.hpp"

namespace listcheck::detail {
namespace {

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

std::vector<std::span<std::uint8_t>> user_globals() {
  std::vector<std::span<std::uint8_t>> regions;
  for (const Restorable& region : restorables()) regions.push_back(region.bytes);
  return regions;
}

}  // namespace listcheck::detail
