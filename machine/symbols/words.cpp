#include "machine/symbols/words.hpp"

#include <algorithm>
#include <charconv>

#include "support/text.hpp"

namespace listcheck::detail {
namespace {

template <class Number>
std::optional<std::int64_t> parse_digits(std::string_view word, int base) {
  if (word.empty()) return std::nullopt;
  Number number = 0;
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), number, base);
  if (error != std::errc() || end != word.data() + word.size()) return std::nullopt;
  return static_cast<std::int64_t>(number);
}

}  // namespace

std::string_view take_word(std::string_view& text) {
  text = trim(text);
  const auto end = std::find_if(text.begin(), text.end(), [](char c) { return c == ' ' || c == '\t'; });
  const std::string_view word = text.substr(0, static_cast<std::size_t>(end - text.begin()));
  text = trim(text.substr(word.size()));
  return word;
}

std::string_view take_field(std::string_view& text, char separator) {
  const std::string_view field = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(text.size(), field.size() + 1));
  return trim(field);
}

std::optional<std::int64_t> parse_hex(std::string_view word) { return parse_digits<std::uint64_t>(word, 16); }
std::optional<std::int64_t> parse_decimal(std::string_view word) {
  return parse_digits<std::int64_t>(word, 10);
}

std::optional<std::int64_t> parse_signed(std::string_view word) {
  const bool negated = word.starts_with('-'), inverted = word.starts_with('~');
  const std::optional<std::uint64_t> number = parse_number(word.substr(negated || inverted ? 1 : 0));
  if (!number) return std::nullopt;
  return static_cast<std::int64_t>(negated ? 0 - *number : inverted ? ~*number : *number);
}

bool has_lower_case(std::string_view text) {
  return std::any_of(text.begin(), text.end(), [](char c) { return c >= 'a' && c <= 'z'; });
}

std::string with_dots(std::string_view name) {
  std::string dotted;
  dotted.reserve(name.size());
  for (std::size_t at = 0; at < name.size(); ++at) {
    if (name[at] != ':') {
      dotted += name[at];
    } else if (at != 0 && name[at - 1] != ':') {
      dotted += '.';
    }
  }
  return dotted;
}

std::string_view last_part(std::string_view name) { return name.substr(name.find_last_of(".@") + 1); }

}  // namespace listcheck::detail
