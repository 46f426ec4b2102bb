#include "report/markup.hpp"

#include "support/text.hpp"

namespace listcheck::detail {
namespace {

void append_escaped(std::string& result, char c) {
  switch (c) {
    case '&': result += "&amp;"; break;
    case '<': result += "&lt;"; break;
    case '>': result += "&gt;"; break;
    case '"': result += "&quot;"; break;
    default: result += c;
  }
}

}  // namespace

std::string markup_text(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    const bool has_end = text.find('\n') != std::string_view::npos;
    for (const char c : printable(take_line(text))) append_escaped(result, c);
    if (has_end) result += '\n';
  }
  return result;
}

}  // namespace listcheck::detail
