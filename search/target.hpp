#pragma once

#include <memory>

#include "search/contain/sandbox.hpp"
#include "search/corpus.hpp"

namespace listcheck::detail {

// A subject, ready to run.
struct Target {
  std::unique_ptr<Subject> subject;
  Sandbox sandbox;
  Corpus corpus;

  const SubjectSpec& spec() const { return subject->spec(); }
};

}  // namespace listcheck::detail
