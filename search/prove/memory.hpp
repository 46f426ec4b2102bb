// The memory that a proof may fill with states.
#pragma once

#include <cstdint>
#include <string>

namespace listcheck::detail {

// 2 GiB, or half of what the machine or container has if that is less.
std::uint64_t default_memory_budget();

// "1.5 GiB".
std::string memory_size(std::uint64_t bytes);

}  // namespace listcheck::detail
