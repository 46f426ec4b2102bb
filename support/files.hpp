#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace listcheck::detail {

inline constexpr std::size_t kMebibyte = std::size_t{1} << 20;

// Throws InputError when the file is unreadable or larger than `limit` bytes.
std::string read_bytes(const std::string& path, std::size_t limit);

// Whether this process has read the file, under any name, or runs its code.
bool was_read(const std::string& path);

// Where a save would put it: absolute, and with every link followed, even to what is not there yet.
std::string final_path(const std::string& path);

// The standard stream that a link such as /dev/stdout leads to.
std::optional<int> own_stream_behind(const std::string& path);

// Makes the missing folders, and leaves either the old file or the whole new one. Throws SystemError.
void save_atomically(const std::string& path, std::string_view content);

// The same, but gives false and changes nothing when the file exists.
bool save_new(const std::string& path, std::string_view content);

}  // namespace listcheck::detail
