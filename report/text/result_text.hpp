// The report on one subject, as the terminal and a test framework show it.
#pragma once

#include "search/result.hpp"

namespace listcheck::detail {

struct TextStyle {
  bool colour = false;
  // Gives the command that replays a saved trace, if there is one.
  std::function<std::string(const std::string& file)> replay_command;
};

std::string failure_text(const Failure& failure, const SubjectSpec& subject, const TextStyle& style);

// Its failures, then what was covered, left unchecked and assumed.
std::string result_text(const Result& result, const SubjectSpec& subject, const TextStyle& style);

}  // namespace listcheck::detail
