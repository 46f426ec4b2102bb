#pragma once

#include "search/contain/sandbox.hpp"

namespace listcheck::detail {

// Told the length of the shortest failure so far, and how many traces have been tried.
using ShrinkProgress = std::function<void(std::size_t length, std::uint64_t tries)>;

struct ShrinkOptions {
  std::uint64_t replays = 150'000;  // a long trace gets more, so that it can at least be halved a few times
  bool keeps_operation = false;     // the failing operation stays the same, as well as the signature
  bool is_strict = false;           // every trial runs in a new process, at the full hang limit
  bool takes_any_shorter = false;   // a shorter failure is better, whatever its signature
  std::optional<double> deadline;   // by now()
  ShrinkProgress on_progress = {};

  bool must_stop() const;
};

// For a failure met just now, in a run that is to end then. A late one still gets a few seconds.
double shrink_deadline(double run_ends);

// A trace as short and plain as the passes can make it, with the same signature. Nothing if `steps` do not
// fail.
std::optional<Catch> shrink(Sandbox& sandbox, std::span<const Step> steps, const ShrinkOptions& options = {});

}  // namespace listcheck::detail
