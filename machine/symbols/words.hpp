// Taking apart the lines of symbol files.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace listcheck::detail {

// Removes the first word from `text`, and the spaces round it, and gives it.
std::string_view take_word(std::string_view& text);

// Removes the text up to and with the first `separator`, or all of it, and gives it trimmed.
std::string_view take_field(std::string_view& text, char separator);

// Bare digits, as tools print them.
std::optional<std::int64_t> parse_hex(std::string_view word);
std::optional<std::int64_t> parse_decimal(std::string_view word);

// Any spelling of parse_number, perhaps after `-` or `~`.
std::optional<std::int64_t> parse_signed(std::string_view word);

bool has_lower_case(std::string_view text);

// A name whose scopes are joined by `::` or `:`, with dots instead.
std::string with_dots(std::string_view name);

// What follows a name's last scope.
std::string_view last_part(std::string_view name);

}  // namespace listcheck::detail
