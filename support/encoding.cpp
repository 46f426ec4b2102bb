#include "support/encoding.hpp"

namespace listcheck::detail {
namespace {

void append_utf8(std::string& text, char32_t code) {
  const int following = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  constexpr unsigned kLead[] = {0, 0xC0, 0xE0, 0xF0};
  text += static_cast<char>(kLead[following] | code >> (6 * following));
  for (int i = following - 1; i >= 0; --i) text += static_cast<char>(0x80 | (code >> (6 * i) & 0x3F));
}

std::string from_utf16(std::string_view bytes, bool big_endian) {
  const auto unit = [&](std::size_t at) -> char32_t {
    return static_cast<unsigned char>(bytes[at + (big_endian ? 1 : 0)]) |
           static_cast<unsigned char>(bytes[at + (big_endian ? 0 : 1)]) << 8;
  };
  std::string text;
  for (std::size_t at = 0; at + 1 < bytes.size(); at += 2) {
    char32_t code = unit(at);
    if ((code & 0xFC00) == 0xD800 && at + 3 < bytes.size() && (unit(at + 2) & 0xFC00) == 0xDC00) {
      at += 2;
      code = 0x10000 + ((code & 0x3FF) << 10 | (unit(at) & 0x3FF));
    }
    append_utf8(text, code);
  }
  if (bytes.size() % 2 != 0) append_utf8(text, 0xFFFD);
  return text;
}

std::string to_utf8(std::string_view bytes) {
  if (bytes.starts_with("\xFF\xFE")) return from_utf16(bytes, false);
  if (bytes.starts_with("\xFE\xFF")) return from_utf16(bytes, true);
  // Without a mark, UTF-16 shows itself by the zero half of its first two ASCII characters.
  if (bytes.size() >= 4 && bytes.size() % 2 == 0) {
    if (bytes[0] != 0 && bytes[1] == 0 && bytes[2] != 0 && bytes[3] == 0) return from_utf16(bytes, false);
    if (bytes[0] == 0 && bytes[1] != 0 && bytes[2] == 0 && bytes[3] != 0) return from_utf16(bytes, true);
  }
  return std::string(bytes);
}

}  // namespace

std::string decode_text(std::string_view bytes) {
  std::string text = to_utf8(bytes);
  std::size_t kept = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    // Joining files leaves marks at the start of later lines too.
    if (text[at] == '\xEF' && (kept == 0 || text[kept - 1] == '\n') &&
        text.compare(at, 3, "\xEF\xBB\xBF") == 0) {
      at += 2;
    } else if (text[at] != '\r') {
      text[kept++] = text[at];
    } else if (text[at + 1] != '\n') {
      text[kept++] = '\n';
    }
  }
  // DOS and CP/M editors end a file with Ctrl-Z.
  while (kept > 0 && text[kept - 1] == '\x1A') --kept;
  text.resize(kept);
  return text;
}

}  // namespace listcheck::detail
