// Drafts a descriptor from an image and the names in its symbol files.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace listcheck::detail {

struct StarterOptions {
  std::string image;
  std::vector<std::string> symbols;
  std::string cpu;                  // as in a descriptor, in any letter case; empty to guess
  std::optional<std::uint16_t> at;  // where a raw image loads
  std::string symbol_format;        // empty to go by the content
  std::string output;               // paths are written relative to it; empty for the current folder
};

// A value written as "?", which `check` refuses.
struct Blank {
  std::size_t line = 0;
  std::string key;  // with its table: "nodes.count"
  std::string hint;
};

struct Starter {
  std::string text;
  std::vector<Blank> blanks;
};

// Reads the files and writes none. Throws InputError.
Starter draft_descriptor(const StarterOptions& options);

}  // namespace listcheck::detail
