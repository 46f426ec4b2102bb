#pragma once

#include <string_view>

namespace listcheck::detail {

// The check that wrote this line of a report, as -fno-sanitize names it. Empty if the line is not UBSan's.
std::string_view ubsan_check_of(std::string_view line);

}  // namespace listcheck::detail
