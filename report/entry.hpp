#pragma once

#include "report/json_value.hpp"
#include "search/result.hpp"
#include "search/target.hpp"

namespace listcheck::detail {

// What a command says of one subject. Every kind of report is made from these.
struct Entry {
  Target& target;
  Result result;
  std::string text;                     // the command's own lines for the terminal, after the common ones
  std::function<void(Json&)> add_json;  // the command's own keys
  std::optional<Steps> trace;           // the one that the command was given, if it held
  std::string charts;                   // for the page, as JSON; see profile.hpp
};

}  // namespace listcheck::detail
