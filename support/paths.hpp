#pragma once

#include <algorithm>
#include <filesystem>

namespace listcheck::detail {

// Whether `path` is `folder` or is below it. It goes by their spelling, so resolve both first.
inline bool lies_within(const std::filesystem::path& path, const std::filesystem::path& folder) {
  return !folder.empty() &&
         std::mismatch(folder.begin(), folder.end(), path.begin(), path.end()).first == folder.end();
}

}  // namespace listcheck::detail
