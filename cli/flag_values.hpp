// Reads the values of flags. Each throws InputError.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace listcheck::detail {

std::uint64_t number_between(std::string_view text, std::uint64_t least, std::uint64_t most);

// "I/N", as a number below N: N/N is the same as 0/N.
std::uint32_t shard_of(const std::string& text);

// "90", "90s", "250ms", "1.5m", "8h", "2d" or "1h30m", as seconds above zero.
double duration_of(const std::string& text);

// "64K", "500M", "1.5G" or "2GiB", as bytes.
std::uint64_t size_of(const std::string& text);

// Adds those of "0,1,$FF" or "0..3,255" that are not there yet.
void add_numbers(std::vector<std::uint64_t>& numbers, const std::string& text);

// Adds those of "push_back,remove".
void add_names(std::vector<std::string>& names, const std::string& text);

// "remove=kill", as its two sides.
std::pair<std::string, std::string> assignment_of(const std::string& text);

const std::string& path_of(const std::string& text);

// Where reports or traces go. A descriptor or a trace is refused: in `check --junit game.toml` the flag has
// lost its value, and would write over the file and pass the bundled subjects in its place.
const std::string& destination_of(const std::string& text);

}  // namespace listcheck::detail
