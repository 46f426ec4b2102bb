#pragma once

#include "search/prove/explore.hpp"
#include "search/result.hpp"

namespace listcheck::detail {

struct Proof {
  Result result;
  Explored explored;
  std::vector<std::string> assumptions;  // besides the subject's own

  bool is_complete() const { return explored.end == Explored::End::exhausted; }
};

// Explores, then confirms a failure from the start in a fresh process, and saves it if there is a corpus.
// Throws InputError where the state cannot be captured, or the alphabet does not fit the subject.
Proof prove(Sandbox& sandbox, ExploreOptions options, const Corpus* corpus);

// With ordinary names for its loose ones, up to the step that fails if one does.
Steps with_names(Sandbox& sandbox, std::span<const Step> steps);

}  // namespace listcheck::detail
