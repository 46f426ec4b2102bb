#pragma once

#include <string>
#include <string_view>

namespace listcheck::detail {

// Any bytes as the text of an XML or HTML element or attribute. Line ends stay; other control characters and
// what is not UTF-8 become \xNN.
std::string markup_text(std::string_view text);

}  // namespace listcheck::detail
