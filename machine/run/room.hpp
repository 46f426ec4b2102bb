// Finds memory for what listcheck itself has to place: a stack, or a driver.
#pragma once

#include <vector>

#include "machine/run/memory.hpp"

namespace listcheck::detail {

// By address: whether an image, a field, a label or [memory] lays claim to it.
std::vector<bool> claimed_addresses(const Descriptor& descriptor, const Memory& memory);

struct Stretch {
  std::uint32_t start = 0;
  std::uint32_t end = 0;  // one past its last address

  std::uint32_t size() const { return end - start; }
};

// Of equals, the highest. Variables reach upward from their labels, so its end is the safest part.
Stretch longest_free_stretch(Range window, const std::vector<bool>& is_taken);

}  // namespace listcheck::detail
