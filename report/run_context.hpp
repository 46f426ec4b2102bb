#pragma once

#include "report/entry.hpp"
#include "report/text/result_text.hpp"

namespace listcheck::detail {

// What a report says of the whole run.
struct RunContext {
  std::string program;
  std::string command;
  std::optional<double> hang_seconds;  // if it was given
  std::optional<std::uint64_t> seed;   // once a search has asked for one

  // Without colour. It refers to this and to the entry.
  TextStyle style_for(const Entry& entry) const;
};

}  // namespace listcheck::detail
