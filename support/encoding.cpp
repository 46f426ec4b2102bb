#include "support/encoding.hpp"

#include <iconv.h>

#include <cstdint>

#include "support/errors.hpp"

namespace listcheck::detail {
namespace {

// Half a surrogate pair is skipped, so that one in a comment does not spoil the file.
std::string from_utf16(std::string_view bytes, bool big_endian) {
  const iconv_t converter = ::iconv_open("UTF-8//IGNORE", big_endian ? "UTF-16BE" : "UTF-16LE");
  if (reinterpret_cast<std::intptr_t>(converter) == -1)
    throw SystemError("the C library cannot convert UTF-16");
  std::string text(bytes.size() * 2, '\0');
  char *in = const_cast<char*>(bytes.data()), *out = text.data();
  std::size_t unread = bytes.size(), room = text.size();
  // glibc may stop after a stretch in which it skipped something.
  for (std::size_t before = 0; unread != before;) {
    before = unread;
    ::iconv(converter, &in, &unread, &out, &room);
  }
  ::iconv_close(converter);
  text.resize(text.size() - room);
  return unread == 0 ? text : text + "\uFFFD";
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
