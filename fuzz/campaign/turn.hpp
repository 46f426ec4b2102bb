// What the parent and a worker share for one turn at one subject.
#pragma once

#include "fuzz/campaign/faults.hpp"
#include "fuzz/campaign/worker_message.hpp"
#include "fuzz/campaign/working_corpus.hpp"
#include "fuzz/engine/detours.hpp"

namespace listcheck::detail {

// What a worker was doing, for the parent to read beside the log.
struct WorkerStatus {
  Relaxed<std::uint64_t> cases;
  Relaxed<std::uint64_t> entry;  // the one being measured
  RelaxedFlag is_in_trace;
  RelaxedFlag has_failed;  // before this trace
  Detours::Traits traits;  // only read once the worker has ended
};

struct Turn {
  const Sandbox& sandbox;
  const WorkingCorpus& working;
  const Faults& faults;
  Detours& detours;
  Footprints& footprints;
  std::uint64_t seed = 0;
  std::uint64_t cases = 0;
  double seconds = 0;  // from when the working corpus is measured
};

}  // namespace listcheck::detail
