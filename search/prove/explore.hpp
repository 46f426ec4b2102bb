#pragma once

#include "props/capabilities/noise.hpp"
#include "props/capabilities/snapshots.hpp"
#include "search/contain/sandbox.hpp"
#include "search/prove/alphabet.hpp"
#include "search/prove/memory.hpp"

namespace listcheck::detail {

// What one operation was seen to cost.
struct CycleRange {
  std::uint32_t least = ~std::uint32_t{0};
  std::uint32_t most = 0;
  Steps worst;  // its last step takes `most`

  bool was_run() const { return least <= most; }
};

struct Explored {
  enum class End : std::uint8_t { exhausted, failed, depth, states, memory, time, interrupted };

  End end = End::exhausted;
  Tally tally;
  std::uint64_t states = 0;
  std::uint64_t bytes = 0;
  std::uint64_t depth = 0;  // every trace of up to this many operations holds
  Alphabet alphabet;        // with the defaults filled in
  NoiseNotes noise;
  // The names in these two are loose.
  std::optional<Catch> caught;
  std::vector<CycleRange> cycles;
};

struct ExploreOptions {
  Alphabet alphabet;
  std::optional<std::uint64_t> depth;
  std::optional<std::uint64_t> states;
  std::optional<double> seconds;
  std::uint64_t memory = default_memory_budget();
  unsigned jobs = 1;
  Extent extent = Extent::lasting;
  Places followed;  // see Noisy::trace_noise
  std::function<void(const Explored&)> on_progress;
};

// Breadth first, in child processes, over the states that traces can reach. States are taken in the order of
// a single queue, so only a limit on time makes the result depend on the number of jobs.
// Throws InputError where the state cannot be captured.
Explored explore(const Sandbox& sandbox, const ExploreOptions& options);

}  // namespace listcheck::detail
