// Reads the values of flags. Each throws InputError.
#pragma once

#include <cstdint>
#include <string>

namespace listcheck::detail {

std::uint64_t number_between(const std::string& text, std::uint64_t least, std::uint64_t most);

// "90", "90s", "250ms", "1.5m", "8h", "2d" or "1h30m", as seconds above zero.
double duration_of(const std::string& text);

const std::string& path_of(const std::string& text);

}  // namespace listcheck::detail
