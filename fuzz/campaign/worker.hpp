// One turn of one subject, in a child process.
#pragma once

#include "fuzz/campaign/turn.hpp"

namespace listcheck::detail {

// Measures the working corpus's new traces, then lets libFuzzer search until the turn is over or the log says
// stop. A failure is told, and is no end, unless it takes the process with it.
[[noreturn]] void work(const Turn& turn, RunLog& log, WorkerStatus& status, Channel& parent);

}  // namespace listcheck::detail
