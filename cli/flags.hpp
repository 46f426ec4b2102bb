#pragma once

#include <span>
#include <string_view>

#include "cli/options.hpp"

namespace listcheck::detail {

struct Flag {
  std::string_view name;   // "--seed", or with a short form "-o,--output"
  std::string_view value;  // "N"; empty for a switch
  std::string_view help;
  // Called once for each time that the flag is given. Throws InputError, which need not name the flag.
  void (*take)(Options& options, const std::string& value);

  std::string_view long_name() const { return name.substr(name.find("--")); }
  std::string_view short_name() const { return name.substr(0, name[1] == '-' ? 0 : 2); }
};

std::span<const Flag> all_flags();
// By its long name, which must be in the table.
const Flag& find_flag(std::string_view name);

}  // namespace listcheck::detail
