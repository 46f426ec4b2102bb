#pragma once

#include "cli/report/entry.hpp"
#include "search/explain/result_text.hpp"

namespace listcheck::detail {

// What a report says of the whole run.
struct Occasion {
  const Options& options;
  std::optional<std::uint64_t> seed;  // once a search has asked for one

  // Without colour. It refers to this and to the entry.
  TextStyle style_for(const Entry& entry) const;
};

}  // namespace listcheck::detail
