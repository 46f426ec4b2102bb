// Finds the variables of the user's code in a program that listcheck_add built.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace listcheck::detail {

struct Variables {
  std::span<std::uint8_t> bytes;
  std::string library;  // the shared library's path; empty for the program itself
};

struct UserData {
  bool is_marked = false;  // without the markers, nothing is known to be the user's
  std::vector<Variables> regions;
  std::string gap;  // why some are missing, if so
};

bool has_globals_markers();

// Globals and statics in any section, and this thread's thread_locals: of the program between its markers,
// and of each loaded library but the language's, the sanitizers' and listcheck's own.
UserData find_user_data();

}  // namespace listcheck::detail
