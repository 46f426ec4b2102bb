#pragma once

#include <array>
#include <cstdint>
#include <vector>

namespace listcheck::detail {

struct Mapping {
  std::uint64_t start = 0, end = 0;
  bool is_heap = false;  // the one that brk grows
};

// Of this process, in rising order.
std::vector<Mapping> writable_mappings();

// Tells whether a word is an address from malloc, new or mmap, as opposed to a number or the address of a
// global, of code or of the stack.
class HeapFinder {
 public:
  bool holds(std::uint64_t word) {
    std::uint64_t& remembered = innocent_[word * 0x9E3779B97F4A7C15 >> (64 - kMemoryBits)];
    if (word == remembered || word >= kPastAddresses) return false;
    if (look_up(word)) return true;
    remembered = word;
    return false;
  }

 private:
  static constexpr unsigned kMemoryBits = 12;
  static constexpr std::uint64_t kPastAddresses = std::uint64_t{1} << 48;

  static bool look_up(std::uint64_t word);

  std::array<std::uint64_t, 1U << kMemoryBits> innocent_{};
};

}  // namespace listcheck::detail
