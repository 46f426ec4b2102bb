// A descriptor's TOML as a small tree that remembers its lines.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace listcheck::detail {

struct TomlEntry {
  enum class Kind : std::uint8_t { text, integer, boolean, list, table, other };

  Kind kind = Kind::other;
  std::string key;                  // as written; the items of a list carry the list's
  std::string text;                 // an integer is in decimal, and a boolean is 0 or 1
  std::vector<TomlEntry> children;  // in the order of the file
  std::uint32_t line = 1;

  bool is_scalar() const { return kind <= Kind::boolean; }
};

// `bytes` are the file's own, not decoded. Throws InputError.
TomlEntry parse_document(const std::string& file, std::string_view bytes);

}  // namespace listcheck::detail
