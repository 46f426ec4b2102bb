// Finds memory for what listcheck itself has to place: a stack, or a driver.
#pragma once

#include <vector>

#include "machine/run/memory.hpp"

namespace listcheck::detail {

// By address: whether an image, a field, a label or [memory] lays claim to what is mapped in there.
std::vector<bool> claimed_addresses(const Descriptor& descriptor, const Memory& memory);

struct Stretch {
  std::uint32_t start = 0;
  std::uint32_t end = 0;  // one past its last address

  std::uint32_t size() const { return end - start; }
};

// Of equals, the highest. Variables reach upward from their labels, so its end is the safest part.
Stretch longest_free_stretch(Range window, const std::vector<bool>& is_taken);

inline constexpr std::uint32_t kLeastStack = 0x100;
// Between a stack that we place and whatever follows it, so that a small overrun hits neither.
inline constexpr std::uint32_t kStackMargin = 0x40;

// For a stack that nobody placed, in the machine's work RAM, or else outside the 6502's first two pages.
std::optional<std::uint32_t> free_stack_top(const Descriptor& descriptor, const std::vector<bool>& is_taken);

}  // namespace listcheck::detail
