#pragma once

#include <cstddef>
#include <functional>
#include <string>

namespace listcheck::detail {

// Gives a file's bytes, or throws InputError. Bundled subjects are read from memory through one.
using FileSource = std::function<std::string(const std::string& path, std::size_t limit)>;

}  // namespace listcheck::detail
