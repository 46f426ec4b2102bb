// Drafts a descriptor by running a program's routines and watching what they do.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <listcheck/detail/vocabulary.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace listcheck::detail {

struct NamedOperation {
  std::string operation;  // of a model, or "init"
  std::string routine;    // a label or an address
};

struct StarterOptions {
  std::string image;
  std::vector<std::string> symbols;
  std::string cpu;                         // as in a descriptor, in any letter case; empty to guess
  std::optional<std::uint16_t> at;         // where a raw image loads
  std::string symbol_format;               // empty to go by the content
  std::vector<NamedOperation> operations;  // without any, the labels suggest some
  std::function<void(std::string_view)> on_progress;
  std::string output;  // paths are written relative to it; empty for the current folder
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
  std::vector<std::string> routines;  // those that it describes: "push_back = shot_append"
  std::vector<std::string> rejected;  // suggested by their names, but not borne out
};

// Checks a descriptor's text, and gives the property that failed.
using Judge = std::function<std::optional<Property>(const std::string& text)>;

// Reads the files and writes none. A draft without blanks has been before `judge`. Throws InputError.
Starter draft_descriptor(const StarterOptions& options, const Judge& judge);

}  // namespace listcheck::detail
