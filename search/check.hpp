#pragma once

#include "search/hunt.hpp"
#include "search/result.hpp"
#include "search/shrink/shrink.hpp"

namespace listcheck::detail {

struct CheckOptions {
  HuntOptions hunt;
  const Corpus* corpus = nullptr;  // without one, nothing is read or saved
  std::function<void(const Catch&)> on_shrinking;
  ShrinkProgress on_shrink_progress;
};

// Replays the corpus, then searches. The first failure is minimised, confirmed and saved.
Result check(Sandbox& sandbox, const CheckOptions& options);

}  // namespace listcheck::detail
