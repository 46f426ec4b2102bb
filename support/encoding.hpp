#pragma once

#include <string>
#include <string_view>

namespace listcheck::detail {

// UTF-8 with "\n" line ends, from UTF-8 or UTF-16, with or without a byte-order mark, with LF, CRLF or CR.
std::string decode_text(std::string_view bytes);

}  // namespace listcheck::detail
