#include "machine/descriptor/document.hpp"

#include <fmt/core.h>
#include <toml++/toml.h>

#include <algorithm>
#include <cctype>

#include "support/encoding.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace listcheck::detail {
namespace {

// toml++ recurses on nesting, and searches a list for each dotted key. No descriptor comes near these.
constexpr std::size_t kDeepestNesting = 16;
constexpr std::size_t kMostDots = 20'000;
// Text that is pasted from a web page has these.
constexpr std::string_view kNoBreakSpace = "\xC2\xA0";

// Readies the text for toml++: drops comments, whatever their encoding, doubles the backslashes of Windows
// paths, and refuses what the library does not survive. Lines stay where they are.
class Preparer {
 public:
  Preparer(const std::string& file, std::string_view text) : file_(file), rest_(text) {}

  std::string prepare() {
    while (!rest_.empty()) {
      const char c = rest_[0];
      if (c == '#') {
        rest_.remove_prefix(std::min(rest_.find('\n'), rest_.size()));
      } else if (rest_.starts_with(kNoBreakSpace)) {
        rest_.remove_prefix(kNoBreakSpace.size());
        result_ += ' ';
      } else if (c == '"' || c == '\'') {
        string(c);
      } else {
        structure(c);
        copy(1);
      }
    }
    return std::move(result_);
  }

 private:
  [[noreturn]] void fail(const std::string& cause) const {
    throw InputError(file_, 1 + static_cast<std::size_t>(std::count(result_.begin(), result_.end(), '\n')),
                     cause);
  }

  void copy(std::size_t count) {
    result_ += rest_.substr(0, count);
    rest_.remove_prefix(std::min(count, rest_.size()));
  }

  void structure(char c) {
    if ((c & 0x80) != 0 || (c < ' ' && c != '\n' && c != '\t') || c == '\x7F') {
      std::string_view line = rest_;
      fail("this is not TOML, at " + in_quotes(take_line(line)) + "; text goes between plain quotes");
    }
    if (c == ';' || rest_.starts_with("//")) fail("this is not TOML: a comment begins with '#'");
    if (c == '.') {
      if (++dots_ > kMostDots)
        fail(fmt::format("more dotted keys than the limit of {}", with_commas(kMostDots)));
      ++dots_in_key_;
    }
    if (c == '=' || c == ',' || c == '\n') dots_in_key_ = 0;
    if (c == '[' || c == '{') ++depth_;
    if ((c == ']' || c == '}') && depth_ > 0) --depth_;
    if (depth_ > kDeepestNesting || dots_in_key_ > kDeepestNesting) {
      fail(fmt::format("tables and lists are nested past the limit of {} deep", kDeepestNesting));
    }
    check_start(c);
  }

  // toml++ takes for granted that a table's name and a value begin with something that could be one.
  void check_start(char c) {
    if (c == ' ' || c == '\t') return;
    const bool opens_header =
        c == '[' && (last_ == '\n' ? depth_ == 1 : in_header_ && last_ == '[' && depth_ == 2);
    const bool is_key = std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_' || c == '-';
    if (in_header_ && !opens_header && !is_key) fail("expected a table's name after '['");
    if (c == '}' && (last_ == '[' || last_ == '=' || last_ == ',')) fail("expected a value before '}'");
    in_header_ = opens_header;
    if (c != '\n' || depth_ == 0) last_ = c;
  }

  bool at_escape(bool multiline) const {
    const char next = rest_.size() > 1 ? rest_[1] : '\0';
    const std::size_t digits = next == 'u' ? 4 : next == 'U' ? 8 : 0;
    if (digits != 0)
      return rest_.size() > 2 + digits && parse_number("$" + std::string(rest_.substr(2, digits)));
    return std::string_view(multiline ? "btnfr\"\\ \t\n" : "btnfr\"\\").find(next) != std::string_view::npos;
  }

  void string(char quote) {
    const std::string triple(3, quote);
    const bool multiline = rest_.starts_with(triple);
    in_header_ = false;
    last_ = quote;
    copy(multiline ? 3 : 1);
    while (!rest_.empty() &&
           (multiline ? !rest_.starts_with(triple) : rest_[0] != quote && rest_[0] != '\n')) {
      const bool backslash = rest_[0] == '\\' && quote == '"';
      const bool escape = backslash && at_escape(multiline);
      if (backslash && !escape) result_ += '\\';
      copy(escape ? 2 : 1);
    }
    // A string of several lines may end in up to two quotes of its own.
    copy(multiline ? std::min<std::size_t>(rest_.find_first_not_of(quote), 5) : 1);
  }

  const std::string& file_;
  std::string_view rest_;
  std::string result_;
  std::size_t depth_ = 0, dots_ = 0, dots_in_key_ = 0;
  char last_ = '\n';
  bool in_header_ = false;
};

TomlEntry convert(const toml::node& node, const std::string& key, std::uint32_t line) {
  TomlEntry entry{.key = key, .line = std::max<std::uint32_t>(line, 1)};
  if (const auto* text = node.as_string()) {
    entry.kind = TomlEntry::Kind::text;
    entry.text = text->get();
  } else if (const auto* integer = node.as_integer()) {
    entry.kind = TomlEntry::Kind::integer;
    entry.text = std::to_string(integer->get());
  } else if (const auto* boolean = node.as_boolean()) {
    entry.kind = TomlEntry::Kind::boolean;
    entry.text = boolean->get() ? "1" : "0";
  } else if (const auto* list = node.as_array()) {
    entry.kind = TomlEntry::Kind::list;
    constexpr std::size_t kLongestInheritedKey = 100;
    const std::string inherited = key.substr(0, kLongestInheritedKey);
    entry.children.reserve(list->size());
    for (const toml::node& item : *list)
      entry.children.push_back(convert(item, inherited, item.source().begin.line));
  } else if (const auto* table = node.as_table()) {
    entry.kind = TomlEntry::Kind::table;
    std::vector<std::pair<const toml::key*, const toml::node*>> members;
    for (const auto& [name, value] : *table) members.emplace_back(&name, &value);
    std::sort(members.begin(), members.end(), [](const auto& left, const auto& right) {
      return left.first->source().begin < right.first->source().begin;
    });
    for (const auto& [name, value] : members) {
      entry.children.push_back(convert(*value, std::string(name->str()), name->source().begin.line));
    }
  }
  return entry;
}

std::string advice_for(std::string_view text, std::size_t line_number, std::string_view cause) {
  std::string_view line;
  for (std::size_t i = 0; i < line_number && !text.empty(); ++i) line = take_line(text);
  if (cause.find("redefine") != std::string_view::npos) return "";
  const std::size_t equals = line.find('=');
  if (equals == std::string_view::npos) return "";
  const std::string_view value = trim(line.substr(equals + 1));
  if (value.starts_with('[') || value.starts_with('{'))
    return "; words, expressions and numbers such as $ff go in quotes";
  if (value.empty() || value.find_first_of("\"'") != std::string_view::npos) return "";
  return "; put the value in quotes: \"" + printable(value.substr(0, 60)) + "\"";
}

}  // namespace

TomlEntry parse_document(const std::string& file, std::string_view bytes) {
  const std::string text = Preparer(file, decode_text(bytes)).prepare();
  try {
    return convert(toml::parse(text), "", 1);
  } catch (const toml::parse_error& error) {
    const std::size_t line = std::max<std::size_t>(error.source().begin.line, 1);
    throw InputError(
        file, line,
        "this is not TOML: " + printable(error.description()) + advice_for(text, line, error.description()));
  }
}

}  // namespace listcheck::detail
