#pragma once

#include <listcheck/detail/subject.hpp>

#include "support/relaxed.hpp"

namespace listcheck::detail {

// Keeps a key on record while the subject hashes it outside any step, for whoever finds the process dead.
struct BucketProbe {
  std::uint32_t bucket_of(Word probed, Subject& subject) {
    key = probed;
    is_running = 1;
    const std::uint32_t bucket = subject.bucket(probed);
    is_running = 0;
    return bucket;
  }

  Relaxed<Word> key;
  RelaxedFlag is_running;
};

}  // namespace listcheck::detail
