#include "machine/starter/sheet.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "support/text.hpp"

namespace listcheck::detail::starter {

std::string toml_string(std::string_view text) {
  std::string quoted = "\"";
  for (const char c : text) {
    const auto code = static_cast<unsigned char>(c);
    if (c == '"' || c == '\\') quoted += '\\';
    quoted += code < 0x20 || code == 0x7F ? fmt::format("\\u{:04X}", code) : std::string(1, c);
  }
  return quoted + "\"";
}

std::string toml_list(std::span<const std::string> items) { return "[" + join(items, ", ") + "]"; }

std::string symbols_value(const std::string& path, const StarterOptions& options) {
  if (options.symbol_format.empty()) return path;
  return fmt::format("{{ file = {}, format = {} }}", path, toml_string(options.symbol_format));
}

void Sheet::add_line(std::string line, std::string_view note) {
  constexpr std::size_t kNoteColumn = 40;
  if (std::exchange(is_table_due_, false)) {
    blank_line();
    add_line(fmt::format("[{}]", table_), {});
  }
  if (!note.empty()) {
    if (!line.empty()) line.resize(std::max(line.size() + 2, kNoteColumn), ' ');
    line += "# " + printable(note);
  }
  result_.text += line + "\n";
  ++lines_;
}

void Sheet::comment(std::string_view note) { add_line({}, note); }

void Sheet::table(std::string_view name) {
  table_ = name;
  is_table_due_ = true;
}

void Sheet::put(std::string_view key, std::string_view value, std::string_view note) {
  add_line(fmt::format("{} = {}", key, value), note);
}

void Sheet::put_text(std::string_view key, std::string_view text, std::string_view note) {
  put(key, toml_string(text), note);
}

void Sheet::ask(std::string_view key, std::string_view hint, std::string_view value) {
  put(key, value, hint);
  result_.blanks.push_back(
      {lines_, (table_.empty() ? "" : table_ + ".") + std::string(key), printable(hint)});
}

void Sheet::ask_whether(std::string_view key, std::string_view expression, std::string_view evidence) {
  ask(key, fmt::format("\"{}\" was {}. Write that if it is meant to be, or else delete the line", expression,
                       evidence));
}

}  // namespace listcheck::detail::starter
