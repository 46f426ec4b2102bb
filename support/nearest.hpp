#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace listcheck::detail {

// The name that `word` most likely misspells, if any is close.
std::optional<std::string> nearest(std::string_view word, std::span<const std::string> names);

// "; did you mean 'x'?", or nothing.
std::string did_you_mean(std::string_view word, std::span<const std::string> names);

}  // namespace listcheck::detail
