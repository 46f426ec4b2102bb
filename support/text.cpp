#include "support/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

namespace listcheck::detail {
namespace {

char lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }

// The length of the printable character that starts `text`, or 0.
std::size_t printable_length(std::string_view text) {
  const auto byte = [&](std::size_t at) { return static_cast<unsigned char>(text[at]); };
  if (byte(0) < 0x80) return byte(0) >= 0x20 && byte(0) != 0x7F ? 1 : 0;
  const std::size_t length = byte(0) >= 0xF8   ? 0
                             : byte(0) >= 0xF0 ? 4
                             : byte(0) >= 0xE0 ? 3
                             : byte(0) >= 0xC0 ? 2
                                               : 0;
  if (length == 0 || length > text.size()) return 0;
  char32_t code = byte(0) & (0x7F >> length);
  for (std::size_t at = 1; at < length; ++at) {
    if ((byte(at) & 0xC0) != 0x80) return 0;
    code = code << 6 | (byte(at) & 0x3F);
  }
  constexpr char32_t kLeast[] = {0, 0, 0xA0, 0x800, 0x10000};
  const bool is_character = code <= 0x10FFFF && (code < 0xD800 || code > 0xDFFF) && (code | 1) != 0xFFFF;
  return code >= kLeast[length] && is_character ? length : 0;
}

}  // namespace

std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(text.size(), line.size() + 1));
  return line;
}

std::string_view trim(std::string_view text) {
  constexpr std::string_view kSpace = " \t\r\n\f\v";
  const std::size_t first = text.find_first_not_of(kSpace);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(kSpace) - first + 1);
}

std::string lower_case(std::string_view text) {
  std::string result(text);
  for (char& c : result) c = lower(c);
  return result;
}

bool same_ignoring_case(std::string_view left, std::string_view right) {
  return std::equal(left.begin(), left.end(), right.begin(), right.end(),
                    [](char a, char b) { return lower(a) == lower(b); });
}

std::string join(std::span<const std::string> parts, std::string_view separator) {
  std::string text;
  for (const std::string& part : parts) {
    if (&part != parts.data()) text += separator;
    text += part;
  }
  return text;
}

std::vector<std::string> words_in(std::string_view text, std::string_view separators) {
  std::vector<std::string> words;
  for (std::size_t start = text.find_first_not_of(separators); start != std::string_view::npos;) {
    const std::size_t end = text.find_first_of(separators, start);
    words.emplace_back(text.substr(start, end - start));
    start = text.find_first_not_of(separators, end);
  }
  return words;
}

RangeText split_range(std::string_view text) {
  const std::size_t dots = text.find("..");
  if (dots == std::string_view::npos) return {text, std::nullopt};
  return {text.substr(0, dots), text.substr(dots + 2)};
}

std::optional<std::uint64_t> parse_number(std::string_view word) {
  if (word.empty()) return std::nullopt;
  const char prefix = word.size() > 2 && word[0] == '0' ? lower(word[1]) : '\0';
  int base = 10;
  if (word[0] == '$' || word[0] == '%') {
    base = word[0] == '$' ? 16 : 2;
    word.remove_prefix(1);
  } else if (lower(word.back()) == 'h' && word[0] >= '0' && word[0] <= '9') {
    base = 16;
    word.remove_suffix(1);
  } else if (prefix == 'x' || prefix == 'b') {
    base = prefix == 'x' ? 16 : 2;
    word.remove_prefix(2);
  }
  std::uint64_t number = 0;
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), number, base);
  if (error != std::errc() || end != word.data() + word.size()) return std::nullopt;
  return number;
}

std::string printable(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    const std::size_t length = printable_length(text);
    if (length == 0) result += fmt::format("\\x{:02X}", static_cast<unsigned char>(text[0]));
    result += text.substr(0, length);
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return result;
}

std::string in_quotes(std::string_view word) {
  constexpr std::size_t kLongest = 80;
  return "'" + printable(word.substr(0, kLongest)) + (word.size() > kLongest ? "...'" : "'");
}

std::string shell_word(std::string_view word) {
  const auto is_plain = [](char c) {
    return (lower(c) >= 'a' && lower(c) <= 'z') || (c >= '0' && c <= '9') ||
           std::string_view("_-+./:@,").find(c) != std::string_view::npos;
  };
  if (!word.empty() && std::all_of(word.begin(), word.end(), is_plain)) return std::string(word);
  std::string result = "'";
  for (const char c : word) result += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return result + "'";
}

std::string wrapped(std::string_view start, std::string_view words, std::size_t margin) {
  constexpr std::size_t kColumns = 80;
  std::string text(start);
  std::size_t line_start = 0;
  for (bool is_first = true; !words.empty(); is_first = false) {
    const std::string_view word = words.substr(0, words.find(' '));
    words.remove_prefix(std::min(words.size(), word.size() + 1));
    if (!is_first && text.size() - line_start + 1 + word.size() > kColumns) {
      line_start = text.size() + 1;
      text += "\n" + std::string(margin, ' ');
    } else if (!is_first) {
      text += ' ';
    }
    text += word;
  }
  return text + "\n";
}

std::string indented(std::string_view text, std::string_view margin) {
  std::string result;
  while (!text.empty()) {
    const std::string_view line = take_line(text);
    result += (line.empty() ? "" : std::string(margin)) + printable(line) + "\n";
  }
  return result;
}

std::string with_commas(std::uint64_t number) {
  std::string text = std::to_string(number);
  for (std::size_t at = text.size(); at > 3; at -= 3) text.insert(at - 3, ",");
  return text;
}

std::string counted(std::uint64_t number, std::string_view noun) {
  return fmt::format("{} {}{}", with_commas(number), noun, number == 1 ? "" : "s");
}

std::uint64_t digest_of(std::string_view text) {
  std::uint64_t digest = 0xCBF29CE484222325;
  for (const char letter : text) digest = (digest ^ static_cast<unsigned char>(letter)) * 0x100000001B3;
  return digest;
}

}  // namespace listcheck::detail
