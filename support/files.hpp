#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace listcheck::detail {

inline constexpr std::size_t kMebibyte = std::size_t{1} << 20;

// Throws InputError when the file is unreadable or larger than `limit` bytes.
std::string read_bytes(const std::string& path, std::size_t limit);

// The same, through decode_text.
std::string read_text(const std::string& path, std::size_t limit);

// Makes the missing folders, and leaves either the old file or the whole new one. Throws SystemError.
void save_atomically(const std::string& path, std::string_view content);

// The same, but gives false and changes nothing when the file exists.
bool save_new(const std::string& path, std::string_view content);

}  // namespace listcheck::detail
