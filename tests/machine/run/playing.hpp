// Loads the bundled 8-bit subjects, and runs them through the checked step.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "impls/assembled.hpp"
#include "machine/load.hpp"
#include "props/checker.hpp"

namespace listcheck::detail {

FileSource files_of(const AssembledSubject& subject);

// Null where the build found no assembler for it.
std::unique_ptr<Subject> load_bundled(std::string_view name);

struct Played {
  PropertySet broken;
  std::size_t length = 0;  // up to the step that broke something
  std::string message;
};

Played play(Checker& checker, std::string_view trace);

struct Searched {
  Played played;  // of the last case
  std::uint32_t peak_live = 0;
  std::vector<std::uint32_t> most_cycles;  // by operation
};

// Random cases, until one fails or `operations` have run.
Searched search(Checker& checker, std::uint64_t operations);

}  // namespace listcheck::detail
