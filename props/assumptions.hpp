#pragma once

#include <string_view>

namespace listcheck::detail {

// An assumption that begins so may be why sound code fails, and the report of a failure repeats it.
inline constexpr std::string_view kNoBankSwitched = "no bank is switched";

}  // namespace listcheck::detail
