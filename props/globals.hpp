#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace listcheck::detail {

// Finds the variables that each trace starts afresh. Called before a fork, it spares each child the search.
void find_user_globals();
std::vector<std::span<std::uint8_t>> user_globals();
// The first call notes what they hold, and each later one puts that back.
void restore_user_globals();

}  // namespace listcheck::detail
