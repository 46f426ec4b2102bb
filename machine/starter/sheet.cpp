#include "machine/starter/sheet.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "support/text.hpp"

namespace listcheck::detail {

std::string toml_string(std::string_view text) {
  std::string quoted = "\"";
  for (const char c : text) {
    const auto code = static_cast<unsigned char>(c);
    if (c == '"' || c == '\\') quoted += '\\';
    quoted += code < 0x20 || code == 0x7F ? fmt::format("\\u{:04X}", code) : std::string(1, c);
  }
  return quoted + "\"";
}

void Sheet::add_line(std::string line, std::string_view note) {
  constexpr std::size_t kNoteColumn = 30;
  if (!note.empty()) {
    if (!line.empty()) line.resize(std::max(line.size() + 2, kNoteColumn), ' ');
    line += "# " + printable(note);
  }
  result_.text += line + "\n";
  ++lines_;
}

void Sheet::comment(std::string_view note) { add_line({}, note); }

void Sheet::table(std::string_view name) {
  table_ = std::string(name) + ".";
  blank_line();
  add_line(fmt::format("[{}]", name), {});
}

void Sheet::put(std::string_view key, std::string_view value, std::string_view note) {
  add_line(fmt::format("{} = {}", key, value), note);
}

void Sheet::put_text(std::string_view key, std::string_view text, std::string_view note) {
  put(key, toml_string(text), note);
}

void Sheet::ask(std::string_view key, std::string_view hint, std::string_view value) {
  put(key, value, hint);
  result_.blanks.push_back({lines_, table_ + std::string(key), printable(hint)});
}

void Sheet::offer(std::string_view key, std::string_view text, std::string_view note) {
  put_text("# " + std::string(key), text, note);
}

void Sheet::offer_table(std::string_view name) {
  blank_line();
  comment(fmt::format("[{}]", name));
}

}  // namespace listcheck::detail
