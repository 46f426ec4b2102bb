#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace listcheck::detail {

// Removes the first line from `text` and gives it, without its line end.
std::string_view take_line(std::string_view& text);

std::string_view trim(std::string_view text);
std::string lower_case(std::string_view text);
bool same_ignoring_case(std::string_view left, std::string_view right);
std::string join(std::span<const std::string> parts, std::string_view separator);
// What lies between runs of the `separators`.
std::vector<std::string> words_in(std::string_view text, std::string_view separators);

struct RangeText {
  std::string_view first;
  std::optional<std::string_view> last;  // nothing without the dots
};
// The two sides of "from..to".
RangeText split_range(std::string_view text);

// A whole word spelled 16, $10, 0x10, 10h, %10000 or 0b10000, in either case, that fits 64 bits.
std::optional<std::uint64_t> parse_number(std::string_view word);

// Safe for a terminal: control characters and bytes that are not UTF-8 become \xNN.
std::string printable(std::string_view text);

// A user's word for a message: printable, in quotes, and cut when it is long.
std::string in_quotes(std::string_view word);

// One word for a POSIX shell.
std::string shell_word(std::string_view word);

// `start`, then the words in lines of at most 80 columns. Later lines begin with `margin` spaces.
std::string wrapped(std::string_view start, std::string_view words, std::size_t margin);
// Every line of `text`, made printable, behind `margin`.
std::string indented(std::string_view text, std::string_view margin);

// 1234567 as "1,234,567".
std::string with_commas(std::uint64_t number);

// "1 operation", "2,000 operations".
std::string counted(std::uint64_t number, std::string_view noun);

// FNV-1a, for what must be the same on every platform and in every release.
std::uint64_t digest_of(std::string_view text);

}  // namespace listcheck::detail
